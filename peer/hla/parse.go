package hla

import (
	"fmt"
	"strconv"
)

// ParseTime reads a decimal number. A whole number is kept exactly.
func ParseTime(text string) (Time, error) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(whole), nil
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return Time{}, fmt.Errorf("%w: %q is not a number", ErrInvalidLogicalTime, text)
	}
	return Float(v), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Time) UnmarshalJSON(text []byte) (err error) {
	if string(text) == "null" {
		*t = Time{}
		return nil
	}
	*t, err = ParseTime(string(text))
	return err
}
