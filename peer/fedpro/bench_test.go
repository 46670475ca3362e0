package fedpro_test

import (
	"crypto/rand"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

// BenchmarkRoundTrip takes turns between a call and the same bytes through a bare TCP echo.
func BenchmarkRoundTrip(b *testing.B) {
	f := serve(b, fedpro.Config{}).connected().create().join("f")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{conn}) // plain reads and writes, and no splice
			_ = conn.Close()
		}
	}()
	echo := &client{TB: b}
	echo.use((&rig{TB: b, address: listener.Addr().String()}).dial())

	const turn = 100
	call := request(message.GetObjectClassHandle, text("Thing"))
	var out []byte
	trips := func(c *client) time.Duration {
		start := time.Now()
		for range turn {
			out = c.appendCall(out[:0], call)
			c.write(out)
			c.read()
		}
		return time.Since(start)
	}
	var calls, echoes time.Duration
	for b.Loop() {
		calls += trips(f.client)
		echoes += trips(echo)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(calls.Seconds()*1e6/float64(b.N*turn), "µs/call")
	b.ReportMetric(echoes.Seconds()*1e6/float64(b.N*turn), "µs/echo")
	b.ReportMetric(float64(calls)/float64(echoes), "ratio")
}

// BenchmarkPipelinedUpdates counts 64-byte updates that were answered, and reflected at a client of another server.
func BenchmarkPipelinedUpdates(b *testing.B) {
	sender, receiver := apart(b)
	update := request(message.UpdateAttributeValues, share(sender, receiver), sender.sized(strings.Repeat("x", 64)))
	const batch = 500
	expect := func(c *client, want int) {
		for range batch {
			h, payload, err := c.frames.Next(1 << 10)
			if h.Type == frame.CallResponse {
				payload = payload[4:]
			}
			if field, _, _ := protowire.ConsumeTag(payload); err != nil || int(field) != want {
				b.Fatalf("%+v %q, %v", h, payload, err)
			}
			c.received = h.Number
		}
	}
	var out []byte
	send := func() {
		out = out[:0]
		for range batch {
			out = sender.appendCall(out, update)
		}
		sender.write(out)
	}
	send()
	for b.Loop() {
		send()
		expect(sender.client, int(message.UpdateAttributeValues)+1)
		expect(receiver.client, int(message.ReflectAttributeValues))
		acknowledgement := frame.Header{Session: receiver.id, LastReceived: receiver.received, Type: frame.CallbackResponse}
		receiver.write(frame.Append(nil, acknowledgement, nil))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*batch)/b.Elapsed().Seconds(), "updates/s")
}

// apart returns two federates on a server each.
func apart(b *testing.B) (first, second *federate) {
	one := serve(b, fedpro.Config{})
	first = one.connected().create().join("first")
	return first, serve(b, one.config).connected().join("second")
}

// skipTo reads past a callback of a kind, and keeps nothing.
func (c *client) skipTo(kind message.Callback) {
	for {
		h, payload, err := c.frames.Next(fedpro.MaxFrame)
		if err != nil {
			c.Fatal(err)
		}
		c.received = h.Number
		if h.Type == frame.CallResponse {
			payload = payload[4:]
		}
		switch field, _, _ := protowire.ConsumeTag(payload); {
		case h.Type == frame.Callback && field == message.Field(kind):
			return
		case h.Type == frame.CallResponse && field == message.Exception:
			c.Fatalf("%q", payload)
		}
	}
}

// BenchmarkReflection times an update that a client of another server answers with one of its own.
func BenchmarkReflection(b *testing.B) {
	for _, size := range []int{64, 2 << 20} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			first, second := apart(b)
			noise := make([]byte, size)
			_, _ = rand.Read(noise) // never fails
			ping := request(message.UpdateAttributeValues, share(first, second), first.sized(string(noise)))
			pong := request(message.UpdateAttributeValues, share(second, first), second.sized(string(noise)))
			var out []byte
			pass := func(from, to *federate, update []byte) {
				out = from.appendCall(out[:0], update)
				from.write(out)
				to.skipTo(message.ReflectAttributeValues)
			}
			for b.Loop() {
				pass(first, second, ping)
				pass(second, first, pong)
			}
		})
	}
}

// BenchmarkTimeStep times a step in which the clients of two servers each send an update and advance.
func BenchmarkTimeStep(b *testing.B) {
	first, second := apart(b)
	objects := []value{share(first, second), share(second, first)}
	both := []*federate{first, second}
	for _, f := range both {
		f.call(message.EnableTimeRegulation, at(1))
		f.hears(message.TimeRegulationEnabled, at(0))
	}
	for _, f := range both {
		f.call(message.EnableTimeConstrained)
		f.hears(message.TimeConstrainedEnabled, at(0))
	}
	values := first.sized(strings.Repeat("x", 64))
	for step := 1.0; b.Loop(); step++ {
		for i, f := range both {
			f.call(message.UpdateAttributeValuesWithTime, objects[i], values, tag, at(step))
			f.write(f.appendCall(nil, request(message.TimeAdvanceRequest, at(step))))
		}
		for _, f := range both {
			f.skipTo(message.TimeAdvanceGrant)
		}
	}
}
