// Package testserver starts real MariaDB and Ice servers on loopback for the length of a test.
// Where a server is not installed the test is skipped, or fails if MESHRTI_TEST_REQUIRE_TOOLS is 1.
package testserver

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const startLimit = 90 * time.Second

func missing(t testing.TB, debianPackage string, cause error) {
	t.Helper()
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") == "1" {
		t.Fatalf("MESHRTI_TEST_REQUIRE_TOOLS is set, but %s is not installed: %v", debianPackage, cause)
	}
	t.Skipf("this test needs %s: %v", debianPackage, cause)
}

// start runs a server until the test ends or stop is called. It waits for a line of output that
// holds ready, and returns the rest of that line.
func start(t testing.TB, server *exec.Cmd, ready string) (rest string, stop func()) {
	t.Helper()
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = server.Process.Kill() // fails only if it has ended
		_ = server.Wait()
	}
	t.Cleanup(stop)
	watchdog := time.AfterFunc(startLimit, func() { _ = server.Process.Kill() })
	defer watchdog.Stop()

	var log []string
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if _, rest, found := strings.Cut(lines.Text(), ready); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return rest, stop
		}
		log = append(log, lines.Text())
	}
	t.Fatalf("%s did not start:\n%s", server.Path, strings.Join(log, "\n"))
	return "", nil
}
