package launch

import (
	"errors"
	"fmt"
	"strings"
)

// The ways in which a run that has started can fail, besides its context's error.
var (
	ErrFailed  = errors.New("a process failed")
	ErrTimeout = errors.New("timed out")
)

// Result says how a run went. Its JSON form is what `meshrti testnet run --json` prints.
type Result struct {
	OK bool `json:"ok"`
	// Error is the text of the run's error, if it has one.
	Error     string        `json:"error,omitempty"`
	Domain    string        `json:"domain"`
	Seconds   float64       `json:"seconds"`
	Processes []Process     `json:"processes"`
	Faults    []FaultResult `json:"faults"`
}

// FaultResult says whether a fault came about. It does not if the run, or all its targets, ended first.
type FaultResult struct {
	Fault   string `json:"fault"`
	Applied bool   `json:"applied"`
}

// Outcome says why a process ended.
type Outcome string

// The outcomes of a process.
const (
	// Succeeded and Failed processes ended by themselves.
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	// Killed processes were the target of a Kill.
	Killed Outcome = "killed"
	// Stopped processes were still running when the run ended.
	Stopped Outcome = "stopped"
)

// Process says how one process went.
type Process struct {
	Index   int      `json:"index"`
	Name    string   `json:"name"`
	Args    []string `json:"args"`
	Outcome Outcome  `json:"outcome"`
	// ExitCode is -1 if a signal ended the process. Status says either in words.
	ExitCode int     `json:"exit_code"`
	Status   string  `json:"status"`
	Seconds  float64 `json:"seconds"`
	// LastLines holds the last few lines of both output streams.
	LastLines []string `json:"last_lines"`
	// Log is the path of the log file, if there is one.
	Log string `json:"log,omitempty"`
	// Stdout and Stderr are set only with Plan.Capture.
	Stdout []byte `json:"-"`
	Stderr []byte `json:"-"`
}

// describe names a process and quotes its last lines.
func describe(name, state string, lines []string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n  [%s] %s", name, state)
	if len(lines) == 0 {
		text.WriteString(", with no output")
	}
	for _, line := range lines {
		fmt.Fprintf(&text, "\n    %q", line)
	}
	return text.String()
}
