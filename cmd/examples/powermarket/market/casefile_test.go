package market_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
)

const twoBuses = `{
"buses": [{"name": "Zürich", "load": 0}, {"load": 1.5e2}],
"units": [{"bus": 1.0, "capacity": 200, "bid": -3}],
"lines": [{"from": 1, "to": 2, "reactance": 0.1, "limit": 90}, {"from": 2, "to": 1, "reactance": 0.2, "limit": null}]
}`

func read(t *testing.T, text string) (market.Case, error) {
	path := filepath.Join(t.TempDir(), "case.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return market.ReadCase(path)
}

func TestReadCase(t *testing.T) {
	want := market.Case{
		Buses: []market.Bus{{Name: "Zürich"}, {Name: "Bus 2", Load: 150}},
		Units: []market.Unit{{Bus: 1, Capacity: 200, Bid: -3}},
		Lines: []market.Line{{From: 1, To: 2, Reactance: 0.1, Limit: 90}, {From: 2, To: 1, Reactance: 0.2, Limit: math.Inf(1)}},
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoBuses)
	for _, text := range []string{twoBuses, "\ufeff" + strings.ReplaceAll(twoBuses, "\n", "\r\n"), utf16} {
		if got, err := read(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestBadCaseFiles(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{twoBuses, "", "not JSON"},
		{twoBuses, "[]", "expected an object"},
		{twoBuses, twoBuses + twoBuses, "text line 5"},
		{twoBuses, strings.Repeat(" ", 2<<20), "over the limit"},
		{twoBuses, `{"buses": [], "units": []}`, "the number of buses is 0"},
		{"-3}", "-3,}", "text line 3"},
		{`"limit": 90`, `"limt": 90`, `line 1: unknown key "limt"`},
		{`"limit": 90`, `"limit": 90, "limit": 9`, "line 1: limit is given twice"},
		{"90", "0", "leave it out for no limit"},
		{`, "bid": -3`, "", "unit 1: bid is missing"},
		{"200", `"200"`, "unit 1: capacity must be a number, not `\"200\"`"},
		{"1.0", "1.5", "unit 1: bus must be a bus number, not `1.5`"},
		{"1.0", "0", "unit 1: bus is 0, but must be from 1 to 2"},
		{"1.5e2", "-1", "bus 2: load is -1"},
		{"0.1", "0", "line 1: reactance is 0"},
		{`"to": 2`, `"to": 1`, "to itself"},
		{"ü", "\xfc", "not UTF-8"},
		{"ü", `\u001b`, "control character"},
	} {
		_, err := read(t, strings.Replace(twoBuses, c.old, c.replacement, 1))
		wantError(t, err, c.want)
	}
	if _, err := read(t, strings.Replace(twoBuses, "1.5e2}", `1}, {"load": 1}`, 1)); !errors.Is(err, market.ErrDisconnected) {
		t.Errorf("a bus with no line: %v", err)
	}
}

func TestSharedCase(t *testing.T) {
	c, err := market.ReadCase("../../../../../shared/market-pjm5.json")
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("../shared is absent")
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := start(t, "").clear(c)
	wantClearing(t, got, err, published)
}
