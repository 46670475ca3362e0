package fedpro_test

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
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
	call := request(m.GetObjectClassHandle, text("Thing"))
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
	one := serve(b, fedpro.Config{})
	sender := one.connected().create().join("sender")
	receiver := serve(b, one.config).connected().join("receiver")
	update := request(m.UpdateAttributeValues, share(sender, receiver), sender.sized(strings.Repeat("x", 64)))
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
		expect(sender.client, int(m.UpdateAttributeValues)+1)
		expect(receiver.client, int(m.ReflectAttributeValues))
		receiver.write(frame.Append(nil, frame.Header{Session: receiver.id, LastReceived: receiver.received, Type: frame.CallbackResponse}, nil))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*batch)/b.Elapsed().Seconds(), "updates/s")
}
