package logs_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/meshrti/meshrti/peer/internal/network/system"
)

// gatedWriter blocks until its gate is closed.
type gatedWriter struct {
	gate chan struct{}
	strings.Builder
}

func (w *gatedWriter) Write(line []byte) (int, error) {
	<-w.gate
	return w.Builder.Write(line)
}

func TestLinesBeyondTheBoundAreCountedAndTheRestKeepTheirOrderAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &gatedWriter{gate: make(chan struct{})}
		queue := system.NewLog(slog.New(slog.NewTextHandler(w, nil)))
		log := queue.Logger().With("part", "p").WithGroup("g")
		const logged = 1000
		padding := strings.Repeat("x", 64<<10)
		start := time.Now()
		for i := range logged {
			log.Debug("unwanted")
			log.Info("line", "number", i, "padding", padding)
			queue.Throttle()
		}
		queue.Flush()
		if took := time.Since(start); took > 2*time.Second {
			t.Errorf("the blocked handler held its callers for %v", took)
		}

		time.Sleep(time.Hour)
		close(w.gate)
		synctest.Wait()
		lines := strings.Split(strings.TrimSpace(w.String()), "\n")
		kept := len(lines) - 1
		if w.Len() > 9<<20 {
			t.Errorf("%d bytes were kept", w.Len())
		}
		if want := start.Format("time=2006-01-02T15:04:05.000"); !strings.HasPrefix(lines[1], want) {
			t.Errorf("got %.80s, want %s", lines[1], want)
		}
		for i, line := range lines[:kept] {
			if !strings.Contains(line, fmt.Sprintf("part=p g.number=%d ", i)) {
				t.Fatalf("line %d is %.80s", i, line)
			}
		}
		if last := lines[kept]; !strings.Contains(last, "dropped") || !strings.HasSuffix(last, fmt.Sprint("lines=", logged-kept)) {
			t.Errorf("%d of %d lines were kept, and the last is %.120s", kept, logged, last)
		}
	})
}
