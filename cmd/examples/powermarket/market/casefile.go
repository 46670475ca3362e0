package market

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxCaseFile = 1 << 20

// ReadCase reads a JSON case file and checks it.
func ReadCase(path string) (Case, error) {
	file, err := os.Open(path)
	if err != nil {
		return Case{}, err
	}
	defer func() { _ = file.Close() }()
	c, err := parseCase(transform.NewReader(file, textunicode.BOMOverride(transform.Nop)))
	if err != nil {
		return Case{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseCase(r io.Reader) (Case, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxCaseFile+1))
	if err != nil {
		return Case{}, err
	}
	if len(text) > maxCaseFile {
		return Case{}, fmt.Errorf("the file is over the limit of %d bytes", maxCaseFile)
	}
	err = json.Unmarshal(text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:max(syntax.Offset-1, 0)]
		return Case{}, fmt.Errorf("not JSON, at text line %d: %w", 1+bytes.Count(before, []byte("\n")), syntax)
	}

	var buses, units, lines []json.RawMessage
	if err := readObject(text, required("buses", &buses), required("units", &units), optional("lines", &lines)); err != nil {
		return Case{}, err
	}
	c := Case{Buses: make([]Bus, len(buses)), Units: make([]Unit, len(units)), Lines: make([]Line, len(lines))}
	for i, object := range buses {
		bus := &c.Buses[i]
		if err := readObject(object, optional("name", &bus.Name), required("load", &bus.Load)); err != nil {
			return Case{}, fmt.Errorf("bus %d: %w", i+1, err)
		}
		bus.Name = cmp.Or(bus.Name, fmt.Sprint("Bus ", i+1))
		if strings.ContainsFunc(bus.Name, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }) {
			return Case{}, fmt.Errorf("bus %d: name %.100q is not UTF-8 or holds a control character", i+1, bus.Name)
		}
	}
	for i, object := range units {
		unit := &c.Units[i]
		err := readObject(object,
			required("bus", (*busNumber)(&unit.Bus)),
			required("capacity", &unit.Capacity),
			required("bid", &unit.Bid))
		if err != nil {
			return Case{}, fmt.Errorf("unit %d: %w", i+1, err)
		}
	}
	for i, object := range lines {
		line := &c.Lines[i]
		line.Limit = math.Inf(1)
		err := readObject(object,
			required("from", (*busNumber)(&line.From)),
			required("to", (*busNumber)(&line.To)),
			required("reactance", &line.Reactance),
			optional("limit", &line.Limit))
		if err != nil {
			return Case{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return c, c.Check()
}

// busNumber also takes 3.0, which is how numerical tools write the numbers of a table.
type busNumber int

func (n *busNumber) UnmarshalJSON(text []byte) error {
	var number float64
	err := json.Unmarshal(text, &number)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return errors.New("not a whole number")
	}
	*n = busNumber(number)
	return nil
}

// field is a key of a JSON object, and where its value goes. A null counts as left out.
type field struct {
	key      string
	kind     string
	read     func(value []byte) error
	optional bool
}

func required[T any](key string, into *T) field {
	kind := "a number"
	switch any(into).(type) {
	case *busNumber:
		kind = "a bus number"
	case *string:
		kind = "text"
	case *[]json.RawMessage:
		kind = "a list"
	}
	return field{key: key, kind: kind, read: func(value []byte) error { return json.Unmarshal(value, into) }}
}

func optional[T any](key string, into *T) field {
	f := required(key, into)
	f.optional = true
	return f
}

// readObject refuses unknown, repeated and missing keys, any of which json.Unmarshal would let
// pass as a different market.
func readObject(object []byte, fields ...field) error {
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return fmt.Errorf("expected an object with the keys %q", keys)
	}
	values := make([]json.RawMessage, len(fields))
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		i := slices.Index(keys, fmt.Sprint(key))
		if i < 0 {
			return fmt.Errorf("unknown key %.40q: the keys are %q", key, keys)
		}
		if values[i] != nil {
			return fmt.Errorf("%s is given twice", key)
		}
		if err := decoder.Decode(&values[i]); err != nil {
			return err
		}
	}

	for i, f := range fields {
		leftOut := values[i] == nil || string(values[i]) == "null"
		if leftOut && f.optional {
			continue
		}
		if leftOut {
			return fmt.Errorf("%s is missing", f.key)
		}
		if err := f.read(values[i]); err != nil {
			return fmt.Errorf("%s must be %s, not %#.40q", f.key, f.kind, values[i])
		}
	}
	return nil
}
