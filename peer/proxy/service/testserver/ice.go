package testserver

import (
	_ "embed" // for the server's source
	"fmt"
	"os/exec"
	"testing"
)

// python is the system's, which is the one that Debian's package serves.
const python = "/usr/bin/python3"

//go:embed ice_server.py
var iceServer string

// Ice starts the ZeroC Ice server of ice_server.py on a port of 127.0.0.1, a free one if port is "0".
// Its object is "lab/model". Properties are given as "--Ice.Name=value". Stop kills the server.
func Ice(t testing.TB, port string, properties ...string) (actualPort string, stop func()) {
	t.Helper()
	if err := exec.Command(python, "-c", "import Ice").Run(); err != nil {
		missing(t, "python3-zeroc-ice", fmt.Errorf("%s cannot import Ice: %w", python, err))
	}
	server := exec.Command(python, append([]string{"-c", iceServer, port}, properties...)...)
	server.Dir = t.TempDir()
	// The server ends when its input does, so it cannot outlive a test that crashes.
	if _, err := server.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	return start(t, server, "listening on port ")
}
