package record_test

import (
	"encoding/hex"
	"reflect"
	"testing"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// example has every field that an update can have.
var example = record.Message{
	Header:     record.Header{Flags: record.Timed | record.InOrder | record.BestEffort, Time: 258, Serial: 300, Subject: 2<<32 | 7},
	Tag:        []byte("t"),
	Regions:    ddm.Region{{{Dimension: 4, Lower: 10, Upper: 15}}},
	Attributes: []hla.Value[omt.AttributeHandle]{{Handle: 5, Data: []byte("ab")}, {Handle: 200, Data: []byte{}}},
}

func encode(m *record.Message) []byte {
	return record.Encode(&m.Header, m.Tag, m.Regions, m.Attributes)
}

// Saves hold records, so these bytes must never change.
func TestTheBytesOfAnUpdate(t *testing.T) {
	const (
		flags   = "1f"
		time    = "0201000000000000"
		serial  = "ac02"
		object  = "0207"
		tag     = "0174"
		regions = "0101040a05"
		values  = "05026162" + "c80100"
		want    = flags + time + serial + object + tag + regions + values
	)
	got := hex.EncodeToString(encode(&example))
	if got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestDecodingLeavesNothingOfTheMessageBefore(t *testing.T) {
	var m record.Message
	ok := m.Decode(bus.RecordUpdate, encode(&example))
	same := m.Time == example.Time && m.Serial == example.Serial && m.Subject == example.Subject && string(m.Tag) == "t"
	if !ok || !same || !reflect.DeepEqual(m.Regions, example.Regions) || !reflect.DeepEqual(m.Attributes, example.Attributes) {
		t.Fatalf("got %+v, want %+v", m, example)
	}

	plain := record.Message{Header: record.Header{Subject: 9}}
	ok = m.Decode(bus.RecordUpdate, encode(&plain))
	if !ok || m.Header != plain.Header || len(m.Tag)+len(m.Regions)+len(m.Attributes) > 0 {
		t.Fatalf("got %+v, want %+v", m, plain)
	}
}

func TestAChangedTagOrShapeChangesTheFlags(t *testing.T) {
	var m record.Message
	m.Decode(bus.RecordUpdate, encode(&example))
	m.Tag = nil
	m.Regions = nil

	var again record.Message
	ok := again.Decode(bus.RecordUpdate, encode(&m))
	if !ok || !reflect.DeepEqual(again.Attributes, example.Attributes) {
		t.Fatalf("got %+v", again)
	}
}

func TestOnlyAnInteractionIsDirected(t *testing.T) {
	header := record.Header{Flags: record.Directed, Subject: 3, Target: 1<<32 | 1}
	parameters := []hla.Value[omt.ParameterHandle]{{Handle: 1, Data: []byte("x")}}
	body := record.Encode(&header, nil, nil, parameters)

	var m record.Message
	ok := m.Decode(bus.RecordInteraction, body)
	if !ok || m.Header != header || !reflect.DeepEqual(m.Parameters, parameters) {
		t.Errorf("got %+v", m)
	}
	ok = m.Decode(bus.RecordUpdate, body)
	if ok {
		t.Error("a directed update was accepted")
	}
}

func TestARecordThatIsCutShortIsRefused(t *testing.T) {
	const timeEnd, valuesStart, firstValueEnd = 9, 20, 24
	body := encode(&example)
	for size := range body {
		var m record.Message
		ok := m.Decode(bus.RecordUpdate, body[:size])
		betweenValues := size == valuesStart || size == firstValueEnd
		if ok != betweenValues {
			t.Errorf("Decode says %v of %d bytes", ok, size)
		}

		flags, time, ok := record.Peek(body[:size])
		if ok != (size >= timeEnd) || ok && (time != example.Time || !flags.Has(record.InOrder)) {
			t.Errorf("Peek says %v, %v, %v of %d bytes", flags, time, ok, size)
		}
	}
}
