package localuser_test

import (
	"errors"
	"net"
	"testing"

	"github.com/meshrti/meshrti/peer/internal/base/localuser"
	"github.com/meshrti/meshrti/peer/internal/base/localuser/nobody"
)

// connect returns both ends of a connection to a new listener at address.
func connect(t *testing.T, address string, dial func(testing.TB, string) net.Conn) (server, client net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip("this host lacks the address:", err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	client = dial(t, listener.Addr().String())
	server, err = listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server, client
}

func dialAsSelf(t testing.TB, address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func expect(t *testing.T, server net.Conn, want error) {
	t.Helper()
	err := localuser.Check(server.LocalAddr(), server.RemoteAddr())
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestOnlyTheSameUserPasses(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run("same user at "+address, func(t *testing.T) {
			server, _ := connect(t, address, dialAsSelf)
			expect(t, server, nil)
		})
		t.Run("other user at "+address, func(t *testing.T) {
			server, _ := connect(t, address, nobody.Dial)
			expect(t, server, localuser.ErrOtherUser)
		})
	}
}

// Linux says that a closed socket is root's, and what it sent may still be unread.
func TestASocketThatAnotherUserHasClosedIsNotRoots(t *testing.T) {
	server, client := connect(t, "127.0.0.1:0", nobody.Dial)
	_ = client.Close()
	expect(t, server, localuser.ErrOtherUser)
}

func TestAListenerOfThisUserDoesNotVouchForItsPort(t *testing.T) {
	server, _ := connect(t, "127.0.0.1:0", dialAsSelf)
	unrelated := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}
	err := localuser.Check(unrelated, server.LocalAddr())
	if !errors.Is(err, localuser.ErrOtherUser) {
		t.Errorf("got %v", err)
	}
}
