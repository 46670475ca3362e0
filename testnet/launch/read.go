package launch

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxPlanSize = 1 << 20

type planFile struct {
	Timeout, Loss, Rate    *scalar
	Kill, Pause, Partition []scalar
	Hosts                  bool
	KeepGoing              bool `toml:"keep_going"`
	Domain, Logs           string
	Command                []struct {
		Name, Dir  string
		Run        []string
		Count      *int
		Env        map[string]scalar
		Background bool
	}
}

// scalar is text, a number or a truth value, in the form that a flag would have.
type scalar string

// UnmarshalTOML implements toml.Unmarshaler.
func (s *scalar) UnmarshalTOML(value any) error {
	switch value.(type) {
	case string, int64, float64, bool:
		*s = scalar(fmt.Sprint(value))
		return nil
	}
	return errors.New("want quoted text or a number")
}

// ReadPlan reads a TOML plan. Its paths, and its commands' working folders, start from the file's folder.
func ReadPlan(path string) (Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return Plan{}, err
	}
	defer discard(file)
	plan, err := decodePlan(file, filepath.Dir(path))
	if err != nil {
		return Plan{}, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

func decodePlan(r io.Reader, folder string) (Plan, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxPlanSize+1))
	if err != nil {
		return Plan{}, err
	}
	if len(text) > maxPlanSize {
		return Plan{}, errors.New("a plan has at most 1 MiB")
	}
	var f planFile
	meta, err := toml.Decode(string(text), &f)
	if err != nil {
		return Plan{}, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return Plan{}, fmt.Errorf("unknown key %q: a [[command]] has name, run, count, env, dir and background; "+
			"timeout, keep_going, domain, logs, hosts, loss, rate, kill, pause and partition go before the first one", unknown[0])
	}
	return f.plan(folder)
}

func (f *planFile) plan(folder string) (Plan, error) {
	resolve := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}
	p := Plan{Hosts: f.Hosts, KeepGoing: f.KeepGoing, Domain: f.Domain}
	if f.Logs != "" {
		p.LogDir = resolve(f.Logs)
	}
	var err error
	set := func(option string, value *scalar) {
		if value != nil && err == nil {
			err = p.Set(option, string(*value))
		}
	}
	set("timeout", f.Timeout)
	set("loss", f.Loss)
	set("rate", f.Rate)
	for i, faults := range [][]scalar{f.Kill, f.Pause, f.Partition} {
		for _, fault := range faults {
			set(string([]FaultKind{Kill, Pause, Partition}[i]), &fault)
		}
	}
	for i, c := range f.Command {
		command := Command{Name: c.Name, Args: c.Run, Dir: resolve(c.Dir), Background: c.Background}
		if c.Count != nil {
			if command.Count = *c.Count; command.Count < 1 {
				return Plan{}, fmt.Errorf("command %d: the count must be at least 1", i+1)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(c.Env)) {
			command.Env = append(command.Env, name+"="+string(c.Env[name]))
		}
		p.Commands = append(p.Commands, command)
	}
	return p, err
}

// Set takes an option as a person writes it: "timeout" (90s), "loss" (5% or 0.05),
// "rate" (100mbit), or a fault to add: "kill" (2@5s), "pause" or "partition" (0,1@5s+10s).
func (p *Plan) Set(option, value string) (err error) {
	switch value = strings.TrimSpace(value); option {
	case "timeout":
		p.Timeout, err = parseDuration(value)
	case "loss":
		p.Loss, err = parseLoss(value)
	case "rate":
		p.Rate, err = parseRate(value)
	case string(Kill), string(Pause), string(Partition):
		var f Fault
		if f, err = parseFault(FaultKind(option), value); err == nil {
			p.Faults = append(p.Faults, f)
		}
	default:
		err = errors.New("no such option")
	}
	if err != nil {
		return fmt.Errorf("%s %q: %w", option, value, err)
	}
	return nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.TrimSpace(text))
	if err != nil || d < 0 {
		return 0, errors.New("want a time with its unit, such as 500ms, 10s or 5m")
	}
	return d, nil
}

func parseLoss(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	loss, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if percent {
		loss /= 100
	}
	// A bare 1 could mean 1% or everything.
	if err == nil && loss >= 0 && (loss < 1 || percent && loss == 1) {
		return loss, nil
	}
	return 0, errors.New("want a percentage such as 5%, or a fraction below 1 such as 0.05")
}

var rateForm = regexp.MustCompile(`^([\d.]+) ?([kmg])bit(/s)?$`)

func parseRate(text string) (uint64, error) {
	if parts := rateForm.FindStringSubmatch(strings.ToLower(text)); parts != nil {
		number, err := strconv.ParseFloat(parts[1], 64)
		if bits := number * map[string]float64{"k": 1e3, "m": 1e6, "g": 1e9}[parts[2]]; err == nil && bits >= 8e3 && bits <= 1e12 {
			return uint64(bits), nil
		}
	}
	return 0, errors.New("want a rate from 8kbit to 1000gbit, such as 100mbit")
}

func parseFault(kind FaultKind, text string) (f Fault, err error) {
	who, when, ok := strings.Cut(text, "@")
	if !ok {
		return f, errors.New("want WHO@TIME or WHO@TIME+LENGTH, such as 0,1@5s")
	}
	f.Kind = kind
	for name := range strings.SplitSeq(who, ",") {
		f.Who = append(f.Who, strings.TrimSpace(name))
	}
	at, length, ends := strings.Cut(when, "+")
	if f.At, err = parseDuration(at); err != nil || !ends {
		return f, err
	}
	if f.For, err = parseDuration(length); err == nil && f.For == 0 {
		err = errors.New("the length is zero; leave it out for a fault that never ends")
	}
	return f, err
}

// discard closes something whose closing can lose nothing.
func discard(c io.Closer) { _ = c.Close() }
