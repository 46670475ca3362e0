package web

import (
	"fmt"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/monitor"
)

func TestValuesStayWithinTheirRoomAndGiveItBack(t *testing.T) {
	const room = 20 * largestValue
	v := newValues(room)
	send := func(kind string, object, size int) {
		m := monitor.Message{
			Execution: 1,
			Kind:      kind,
			Object:    fmt.Sprint(object),
			Values:    map[string]monitor.Value{"Note": {Data: make([]byte, size)}},
		}
		if err := v.keep(m); err != nil {
			t.Fatal(err)
		}
	}
	size := func(object int) int { return len(v.of(1, fmt.Sprint(object))["Note"].Data) }
	kept := 0
	for object := range 100 {
		send("update", object, largestValue)
		kept += size(object)
	}
	if kept > room || kept < room/2 || int(v.missed.Load()) != 100-kept/largestValue {
		t.Errorf("%d bytes were kept, and %d messages missed", kept, v.missed.Load())
	}
	send("deletion", 0, 0)
	send("update", 100, largestValue)
	send("update", 1, largestValue+1)
	v.forgetEnded(monitor.Survey{At: time.Now()})
	if size(0) != 0 || size(1) != 0 || size(100) != largestValue {
		t.Errorf("the sizes are %d, %d and %d", size(0), size(1), size(100))
	}
	// No survey ever had this execution.
	v.forgetEnded(monitor.Survey{At: time.Now().Add(time.Hour)})
	if v.room != room || len(v.executions) != 0 {
		t.Errorf("%d bytes were not given back", room-v.room)
	}
}
