package launch_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

type commands = []launch.Command

func TestEnvironmentAndOutput(t *testing.T) {
	t.Setenv("MESHRTI_DOMAIN", "inherited")
	tanks := role("tank", "print $MESHRTI_INDEX/$MESHRTI_COUNT $MESHRTI_DOMAIN\r\nno end")
	tanks.Count = 2
	var stdout, stderr strings.Builder
	logs := filepath.Join(t.TempDir(), "new")
	r, err := launch.Run(t.Context(), launch.Plan{
		Commands: commands{role("", "complain oh"), tanks}, Stdout: &stdout, Stderr: &stderr, Capture: true, LogDir: logs,
	})
	if err != nil || !r.OK || r.Domain == "inherited" {
		t.Fatal(r, err)
	}
	expect(t, "stdout", slices.Sorted(strings.Lines(stdout.String())),
		[]string{"[tank-0] 1/3 " + r.Domain + "\n", "[tank-0] no end\n", "[tank-1] 2/3 " + r.Domain + "\n", "[tank-1] no end\n"})
	expect(t, "stderr", stderr.String(), "[0] oh\n")
	log, _ := os.ReadFile(filepath.Join(logs, "tank-1.log"))
	raw := "2/3 " + r.Domain + "\r\nno end"
	expect(t, "log", string(log), raw)
	expect(t, "captured stdout", string(r.Processes[2].Stdout), raw)
	expect(t, "captured stderr", string(r.Processes[0].Stderr), "oh\n")
}

func TestLinesStayWhole(t *testing.T) {
	var stdout strings.Builder
	plan := launch.Plan{Commands: commands{role("a", "flood a"), role("b", "flood b")}, Stdout: &stdout}
	_, err := launch.Run(t.Context(), plan)
	expect(t, "error", err, nil)
	expect(t, "lines of a", strings.Count(stdout.String(), "[a] aa\n"), 2000)
	expect(t, "lines of b", strings.Count(stdout.String(), "[b] bb\n"), 2000)
}

func TestAFailureStopsTheRest(t *testing.T) {
	plan := launch.Plan{Commands: commands{role("good", "hang"), role("bad", "complain no \x1b[2Jluck", "exit")}}
	r, err := launch.Run(t.Context(), plan)
	if !errors.Is(err, launch.ErrFailed) || r.OK || r.Processes[1].ExitCode != 3 {
		t.Fatal(r, err)
	}
	expect(t, "error", err.Error(), "a process failed:\n  [bad] exit status 3\n    \"no \\x1b[2Jluck\"")
	expect(t, "outcomes", outcomes(r), "stopped failed")
}

func TestKeepGoingUntilTheTimeout(t *testing.T) {
	t.Parallel()
	server := role("server", "hang")
	server.Background = true
	r, err := launch.Run(t.Context(), launch.Plan{Commands: commands{role("slow", "hang"), server}, Timeout: time.Millisecond})
	expect(t, "the error is ErrTimeout", errors.Is(err, launch.ErrTimeout), true)
	expect(t, "error", fmt.Sprint(err), "timed out after 1ms, waiting for:\n  [slow] still running, with no output")
	expect(t, "outcomes", outcomes(r), "stopped stopped")

	plan := launch.Plan{Commands: commands{role("", "exit"), role("", "flood x"), server}, KeepGoing: true}
	r, err = launch.Run(t.Context(), plan)
	expect(t, "with KeepGoing, the error is ErrFailed", errors.Is(err, launch.ErrFailed), true)
	expect(t, "outcomes with KeepGoing", outcomes(r), "failed succeeded stopped")
}

func TestCancellingSaysWhoWasRunning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	g := startReady(ctx, t, launch.Plan{Commands: commands{role("slow", "print joining\n", "hang")}})
	cancel()
	_, err := g.Wait()
	if !errors.Is(err, context.Canceled) || !strings.HasSuffix(err.Error(), "[slow] still running\n    \"joining\"") {
		t.Error(err)
	}
}

func TestAPlannedKillIsNoFailure(t *testing.T) {
	plan := launch.Plan{Commands: commands{role("victim", "hang"), role("other", "print done")}}
	must(plan.Set("kill", "victim@20ms"))
	must(plan.Set("kill", "1@1h"))
	r, err := launch.Run(t.Context(), plan)
	expect(t, "error", err, nil)
	expect(t, "outcomes", outcomes(r), "killed succeeded")
	expect(t, "faults", r.Faults, []launch.FaultResult{{Fault: "kill victim@20ms", Applied: true}, {Fault: "kill 1@1h0m0s"}})
}

func TestReadPlan(t *testing.T) {
	plan, err := launch.ReadPlan("testdata/plan.toml")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "options", fmt.Sprintf("%v %v %v %v %v", plan.Timeout, plan.Loss, plan.Rate, plan.LogDir, plan.Faults),
		"2m0s 0.05 100000000 "+filepath.Join("testdata", "logs")+" [kill tank-0@5s partition tank-1,umpire@10s+20s]")
	expect(t, "commands", plan.Commands, commands{
		{Name: "tank", Args: []string{"./tank", "--fast"}, Count: 3, Env: []string{"MESHRTI_GRACE=30s", "SEED=7"}, Dir: "testdata"},
		{Name: "umpire", Args: []string{"./umpire"}, Dir: "testdata", Background: true},
	})
}

func TestBadPlans(t *testing.T) {
	const command = "\n[[command]]\nrun = ['./missing']\n"
	for text, want := range map[string]string{
		"":                                              "needs a command",
		"[[command]]":                                   "no program",
		"[[command]]\nrun = 'a b'":                      "line 2",
		command:                                         "missing",
		command + "dir = 'nowhere'":                     "nowhere",
		command + "count = 0":                           "at least 1",
		command + "count = 1001":                        "1 to 1000",
		command + "name = '../up'":                      "start with a letter",
		command + "timeout = '1s'":                      `unknown key "command.timeout"`,
		"timeout = 30" + command:                        "with its unit",
		"loss = 1" + command:                            "percentage",
		"loss = nan" + command:                          "percentage",
		"rate = '100mb'" + command:                      "100mbit",
		"kill = ['0']" + command:                        "WHO@TIME",
		"kill = ['1@1s']" + command:                     `named "1"`,
		"kill = ['0@1s+1s']" + command:                  "no length",
		"partition = ['0@1s']" + command:                "other side",
		strings.Repeat("#", 1<<20+1):                    "1 MiB",
		"hosts = true" + command + "count = 251":        "250 hosts",
		command + "name = 'a'" + command + "name = 'A'": "two processes",
	} {
		path := filepath.Join(t.TempDir(), "plan.toml")
		must(os.WriteFile(path, []byte(text), 0o600))
		plan, err := launch.ReadPlan(path)
		if err == nil {
			_, err = launch.Run(t.Context(), plan)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}
