// Package nobody lets tests connect as another user of the host.
package nobody

import (
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
)

const relayVariable = "MESHRTI_TEST_RELAY_TO"

// The test's own program is the relay, so that no other needs to be installed.
func init() {
	address := os.Getenv(relayVariable)
	if address == "" {
		return
	}
	err := relay(address)
	if err != nil {
		panic(err)
	}
	os.Exit(0)
}

func relay(address string) error {
	err := becomeNobody()
	if err != nil {
		return err
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(os.Stdout, conn) }() // The test sees any failure as a missing answer.
	_, err = io.Copy(conn, os.Stdin)
	return err
}

// Dial connects through a process of the user nobody, which ends when the connection is closed.
// It skips the test unless that runs as root.
func Dial(t testing.TB, address string) net.Conn {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	near, far := net.Pipe()
	command := exec.Command(os.Args[0])
	command.Env = []string{relayVariable + "=" + address}
	command.Stdin = far
	command.Stdout = far
	command.Stderr = os.Stderr
	err := command.Start()
	if err != nil {
		t.Fatal(err)
	}
	conn := &relayed{Conn: near, awaitEnd: sync.OnceValue(command.Wait)}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

type relayed struct {
	net.Conn
	awaitEnd func() error
}

// Close returns once the other user's socket is closed.
func (r *relayed) Close() error {
	err := r.Conn.Close()
	_ = r.awaitEnd() // It fails when the server's last words find the pipe closed.
	return err
}
