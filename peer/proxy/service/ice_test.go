package service_test

import (
	"encoding/binary"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
)

func TestRealIceServer(t *testing.T) {
	port, _ := testserver.Ice(t, "0")
	s := iceService(t, port, "")

	t.Run("values", func(t *testing.T) {
		wantOutputs(t, s, newCall("echo", "", "\x00\xff"), "", "\x00\xff")
		wantOutputs(t, s, newCall("text", "abc"), "ABC")
		wantOutputs(t, s, newCall("lookUp", "idempotent"), "idempotent")
		wantOutputs(t, iceService(t, port, "Meshrti.Mode.lookUp=idempotent"), newCall("lookUp", "a"), "a")
		wantOutputs(t, iceService(t, port, "Meshrti.ByteOrder=little"), newCall("raw", "\x01\x00\x00\x00\x01\x00\x00\x00a"), "a")
		wantOutputs(t, iceService(t, port, "Ice.Default.EncodingVersion=1.0"), newCall("text", "old"), "OLD")
		echoInParallel(t, s, 100, 10)
	})
	t.Run("labels, over a kept connection", func(t *testing.T) {
		call := newCall("describe", "")
		first, err := s.Call(t.Context(), call, 5)
		if err != nil {
			t.Fatal(err)
		}
		wantOutputs(t, s, call, call.Tenant, call.Federation, "3", call.ID, string(first[4]))
	})
	t.Run("declared types", func(t *testing.T) {
		typed := iceService(t, port, "Meshrti.Types.typed=double, short:le, sequence<int>, bool, string:unicode")
		call := newCall("typed", "\x3f\xf8\x00\x00\x00\x00\x00\x00", "\xfe\xff", "\x00\x00\x00\x01\x00\x00\x01\x00",
			"\x00\x00\x00\x01", "\x00\x00\x00\x02\x00Z\x00\xe9")
		wantOutputs(t, typed, call, "1.5", "-2", "[1, 256]", "True", "Zé")
		call.Inputs[0] = []byte("abc")
		wantFailure(t, typed, call, service.ErrInput, "input 1: 3 bytes do not make a double")
		wantFailure(t, typed, newCall("typed", "a"), service.ErrInput, "5 types are declared for 1 inputs")
	})
	t.Run("failures leave the service usable", func(t *testing.T) {
		wantFailure(t, s, newCall("refuse", ""), service.ErrFailed, "::Lab::Refused: no lunch today")
		wantFailure(t, s, newCall("crash", ""), service.ErrFailed, "out of range")
		wantFailure(t, s, newCall("absent", ""), service.ErrFailed, "no such Ice operation")
		wantFailure(t, s, newCall("echo"), service.ErrFailed, "Ice run-time exception")
		wantFailure(t, s, newCall("number", ""), service.ErrMalformed, "must return one string")
		wantFailure(t, s, newCall("raw", "\x00\x00\x00\x01\x00\x00\x00\x09"), service.ErrMalformed, "claims 9 bytes")
		wantFailure(t, s, newCall("text", strings.Repeat("x", 2<<20)), service.ErrUnreachable, "Ice.MessageSizeMax")
		wantFailure(t, iceService(t, port, "Meshrti.Timeout=50ms"), newCall("hang", ""), service.ErrTimeout, "after 50ms")
		wrongObject := fromFile(t, "model.inf", "A.Proxy=other:tcp -h 127.0.0.1 -p "+port)
		wantFailure(t, wrongObject, newCall("text", ""), service.ErrFailed, "no such Ice object")
		wantOutputs(t, s, newCall("text", "still"), "STILL")
	})
	t.Run("orderly closes lose no call", func(t *testing.T) {
		for range 20 {
			wantOutputs(t, s, newCall("hangUp", "a"), "a")
		}
	})
	t.Run("unchanged property file whose first endpoints are of no use", func(t *testing.T) {
		file := "\ufeff# the model\r\nIce.Default.Host = 127.0.0.1\r\nIce.Trace.Network=1\r\n" +
			"Model.Proxy = \"lab/model\" -t:udp -p 1:tcp -p " +
			portOf(testserver.FreeAddress(t)) + ":default -t 60000 -p " + port + " # spare\r\n"
		wantOutputs(t, fromFile(t, "model.inf", file), newCall("text", "a"), "A")
	})
}

func TestIceServerThatRestarts(t *testing.T) {
	port, stop := testserver.Ice(t, "0")
	s := iceService(t, port, "")
	wantOutputs(t, s, newCall("text", "a"), "A")
	stop()
	wantFailure(t, s, newCall("text", "a"), service.ErrUnreachable, "unreachable")
	testserver.Ice(t, port)
	wantOutputs(t, s, newCall("text", "b"), "B")
	s.Close()
	wantFailure(t, s, newCall("text", "a"), service.ErrClosed, "closed")
}

func iceMessage(messageType byte, body string) string {
	header := append([]byte("IceP\x01\x00\x01\x00"), messageType, 0)
	header = binary.LittleEndian.AppendUint32(header, uint32(14+len(body)))
	return string(header) + body
}

// TestIceServerThatMisbehaves gives each connection's first request a scripted answer.
func TestIceServerThatMisbehaves(t *testing.T) {
	good := iceMessage(2, "\x01\x00\x00\x00\x00\x10\x00\x00\x00\x01\x01\x09\x00\x00\x00\x01\x00\x00\x00\x01a")
	for _, c := range []struct {
		name, settings string
		answers        []string
		cause          error
		words          string
	}{
		{name: "heartbeat", answers: []string{iceMessage(3, "") + good}},
		{name: "orderly close", answers: []string{iceMessage(4, ""), good}},
		{name: "lost but idempotent", settings: "Meshrti.Mode.op=idempotent", answers: []string{"", good}},
		{name: "lost", answers: []string{"", good}, cause: service.ErrUnreachable, words: "may have run"},
		{name: "cut short", answers: []string{good[:20]}, cause: service.ErrUnreachable, words: "may have run"},
		{name: "not Ice", answers: []string{"HTTP/1.1 400 Bad Request"}, cause: service.ErrMalformed, words: "not an Ice 1.0 header"},
		{name: "huge", answers: []string{good[:10] + "\xff\xff\xff\x7f"}, cause: service.ErrMalformed, words: "over the limit"},
		{name: "no status", answers: []string{iceMessage(2, "\x01\x00\x00\x00")}, cause: service.ErrMalformed, words: "is no reply"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var connections atomic.Int32
			port := listen(t, func(conn net.Conn) {
				_, _ = io.WriteString(conn, iceMessage(3, ""))
				header := make([]byte, 14)
				_, _ = io.ReadFull(conn, header)
				_, _ = io.CopyN(io.Discard, conn, int64(binary.LittleEndian.Uint32(header[10:]))-14)
				count := connections.Add(1)
				_, _ = io.WriteString(conn, c.answers[count-1])
			})
			s := iceService(t, port, c.settings)
			if c.cause == nil {
				wantOutputs(t, s, newCall("op"), "a")
			} else {
				wantFailure(t, s, newCall("op"), c.cause, c.words)
			}
		})
	}
}

// listen serves each connection to a loopback port with talk, and returns the port.
func listen(t *testing.T, talk func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			talk(conn)
			_ = conn.Close()
		}
	}()
	return portOf(listener.Addr().String())
}

func portOf(address string) string { return address[strings.LastIndexByte(address, ':')+1:] }
