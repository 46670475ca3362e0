package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

func TestBenchWorkloads(t *testing.T) {
	t.Parallel()
	for name, unit := range map[string]string{
		"latency": "rtt_p50_us", "stream-1": "updates_per_s", "frame": "steps_per_s", "events": "events_per_s",
		"ddm": "receivers_per_update", "ddm-off": "receivers_per_update", "priority": "delay_p50_us",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := processtest.Run(t, 1, "bench", name, "--scale", "0.01", "--objects", "1600", "--json")[0]
			var row map[string]json.RawMessage
			if err := json.Unmarshal([]byte(output), &row); err != nil {
				t.Fatal(err)
			}
			value, err := strconv.ParseFloat(string(row[unit]), 64)
			fits := value > 0
			switch name {
			case "ddm":
				fits = value >= 1.5 && value <= 2.5
			case "ddm-off":
				fits = value == 7
			}
			if err != nil || !fits {
				t.Errorf("%s is wrong in %s", unit, output)
			}
		})
	}
}

func TestBenchFederatePrintsOnlyAtIndexZero(t *testing.T) {
	t.Parallel()
	federate := func(index string) launch.Command {
		return processtest.Command(t, "bench", "federate", "lockstep", index, "2", "10", "64", "2", "internal/bench/bench.xml")
	}
	result, err := launch.Run(t.Context(), processtest.Plan(federate("0"), federate("1")))
	if err != nil {
		t.Fatal(err)
	}
	first := string(result.Processes[0].Stdout)
	second := string(result.Processes[1].Stdout)
	if !strings.HasPrefix(first, `{"steps_per_s":`) || second != "" {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestBenchAndDemoRefusals(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"bench sprint":                               "sprint",
		"bench --scale NaN":                          "--scale must be",
		"bench --objects 5":                          "--objects must be",
		"bench federate sprint 0 2 1 1 1 -":          "unknown workload",
		"bench federate latency 2 2 1 1 1 -":         "the index must be",
		"bench federate latency 0 2 many 1 1 -":      "not a whole number",
		"bench federate latency 0 2 1 1 1 nil.xml":   "nil.xml",
		"bench federate --hosts latency 0 2 1 1 1 -": "none of the flags",
		"demo --peers 0":                             "--peers must be",
	} {
		command := processtest.Command(t, strings.Fields(line)...)
		_, err := launch.Run(t.Context(), processtest.Plan(command))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", line, err, want)
		}
	}
}

func TestARefusedSweepMakesNoFolder(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "charts")
	command := processtest.Command(t, "bench", "sweep", "--runs", "0", "--output", folder)
	_, err := launch.Run(t.Context(), processtest.Plan(command))
	if err == nil || !strings.Contains(err.Error(), "--runs must be") {
		t.Errorf("got %v, want a refusal of --runs", err)
	}
	if _, err := os.Stat(folder); err == nil {
		t.Error("the folder was made all the same")
	}
}

func TestBenchSweepDrawsTwoCharts(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	processtest.Run(t, 1, "bench", "sweep", "--scale", "0.01", "--output", folder)
	for name, want := range map[string]int{"update-size.svg": 11, "updates-per-step.svg": 10} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		var chart struct {
			Points []struct {
				Y float64 `xml:"cy,attr"`
			} `xml:"circle"`
		}
		if err := xml.Unmarshal(data, &chart); err != nil || len(chart.Points) != want {
			t.Errorf("%s has %d points, want %d: %v", name, len(chart.Points), want, err)
		}
		for _, p := range chart.Points {
			if !(p.Y > 0 && p.Y < 360) {
				t.Errorf("%s has a point outside the picture, at %v", name, p.Y)
			}
		}
	}
}
