// Package processtest lets a command's tests run it as processes, without building it again.
package processtest

import (
	"crypto/rand"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

const marker = "PROCESSTEST_RUN_MAIN"

// Main is a TestMain. It runs the tests, and in the processes that they start it runs main.
// Those use loopback and a key of their own, whatever the user's settings are.
func Main(m *testing.M, main func()) {
	if os.Getenv(marker) != "" {
		main()
		return
	}
	settings := map[string]string{}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "MESHRTI_") && !strings.HasPrefix(name, "MESHRTI_TEST_") {
			settings[name] = ""
		}
	}
	settings[marker] = "1"
	settings["MESHRTI_CONFIG"] = os.DevNull
	settings["MESHRTI_INTERFACE"] = "127.0.0.0/8"
	settings["MESHRTI_KEY"] = rand.Text()
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// Command is the command under test, with arguments.
func Command(t *testing.T, args ...string) launch.Command {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return launch.Command{Args: append([]string{self}, args...)}
}

// Plan runs commands together for two minutes at most, and keeps their output.
func Plan(commands ...launch.Command) launch.Plan {
	return launch.Plan{Commands: commands, Timeout: 2 * time.Minute, Capture: true}
}

// Run runs count processes with the same arguments, and returns the standard output of each.
func Run(t *testing.T, count int, args ...string) (outputs []string) {
	t.Helper()
	command := Command(t, args...)
	command.Count = count
	result, err := launch.Run(t.Context(), Plan(command))
	if err != nil {
		t.Fatal(err)
	}
	for _, process := range result.Processes {
		outputs = append(outputs, string(process.Stdout))
	}
	return outputs
}
