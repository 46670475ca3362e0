package mom

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer/hla"
)

// This file turns the arguments and the results of calls into the text that service reports give.

// Describe returns each argument as text. It hands no pointer to package fmt, nor keeps one,
// so that the arguments of a call can stay on the caller's stack while reporting is off.
func Describe(arguments ...any) []string {
	all := make([]string, len(arguments))
	for i, argument := range arguments {
		switch v := argument.(type) {
		case hla.Time:
			all[i] = v.String()
		case hla.ResignAction:
			all[i] = v.String()
		case omt.Order:
			all[i] = v.String()
		case omt.Transportation:
			all[i] = v.String()
		default:
			all[i] = string(appendValue(nil, reflect.ValueOf(argument)))
		}
	}
	return all
}

// describeCallback is Describe for the arguments of a callback, which may also be views, errors and statuses.
func describeCallback(name string, group hla.ServiceGroup, arguments ...any) Call {
	for i, argument := range arguments {
		switch v := argument.(type) {
		case hla.View:
			arguments[i] = v.Clone()
		case hla.Values[omt.AttributeHandle]:
			arguments[i] = v.Clone()
		case hla.Values[omt.ParameterHandle]:
			arguments[i] = v.Clone()
		case error, fmt.Stringer, []hla.FederateSaveStatus, []hla.FederateRestoreStatus, nil:
			arguments[i] = fmt.Sprint(v)
		}
	}
	return Call{Service: name, Group: group, Arguments: Describe(arguments...)}
}

// appendValue writes a value as fmt's %v does, except that bytes become an excerpt in hexadecimal.
func appendValue(b []byte, v reflect.Value) []byte {
	switch {
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(b, v.Float(), 'g', -1, 64)
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case v.Kind() == reflect.String:
		return append(b, v.String()...)
	case v.Kind() == reflect.Struct:
		b = append(b, '{')
		for i := range v.NumField() {
			b = appendElement(b, i, v.Field(i))
		}
		return append(b, '}')
	case v.Type().Elem().Kind() == reflect.Uint8:
		return appendExcerpt(b, v.Bytes())
	}

	b = append(b, '[')
	for i := range v.Len() {
		b = appendElement(b, i, v.Index(i))
	}
	return append(b, ']')
}

func appendElement(b []byte, index int, v reflect.Value) []byte {
	if index > 0 {
		b = append(b, ' ')
	}
	return appendValue(b, v)
}

func appendExcerpt(b, data []byte) []byte {
	const longest = 64
	if len(data) <= longest {
		return hex.AppendEncode(b, data)
	}
	b = hex.AppendEncode(b, data[:longest])
	return fmt.Appendf(b, "... (%d bytes)", len(data))
}

// argument is an HLAargument.
type argument struct {
	kind        int32
	name, value string
}

var (
	encodeArgument = encoding.FixedRecord("HLAargument",
		encoding.PartOf("HLAargumentType", encoding.Integer32BE, func(a *argument) *int32 { return &a.kind }),
		encoding.PartOf("HLAargumentName", encoding.UnicodeString, func(a *argument) *string { return &a.name }),
		encoding.PartOf("HLAargumentValue", encoding.UnicodeString, func(a *argument) *string { return &a.value })).Encode

	// argumentTypes are numbered from 0.
	argumentTypes = builtIn(omt.Standard().DataType("HLAargumentType")).Enumerators

	// standardNames gives the HLAargumentType of the Go types that are named otherwise.
	standardNames = map[string]string{
		"string":           "String",
		"bool":             "Boolean",
		"uint64":           "Number",
		"float64":          "Number",
		"Time":             "LogicalTime",
		"Order":            "OrderType",
		"Transportation":   "TransportationTypeHandle",
		"Range":            "RangeBounds",
		"RetractionHandle": "MessageRetractionHandle",
	}
)

// describeResult describes the result of a service, which is nil if it has none.
// A result that has no HLAargumentType is given as a string.
func describeResult(result any) argument {
	name := "Null"
	value := ""
	if result != nil {
		name = argumentTypeName(reflect.TypeOf(result))
		value = fmt.Sprint(result)
	}
	kind := slices.IndexFunc(argumentTypes, func(e omt.Enumerator) bool { return e.Name == name })
	if kind < 0 {
		return describeResult(value)
	}
	return argument{kind: int32(kind), name: name, value: value}
}

func argumentTypeName(t reflect.Type) string {
	if t.Kind() == reflect.Slice {
		return t.Elem().Name() + "Set"
	}
	return cmp.Or(standardNames[t.Name()], t.Name())
}

// describeError returns the standard's name for an error and its text, or "" for nil.
func describeError(err error) string {
	if err == nil {
		return ""
	}
	return hla.ExceptionName(err) + ": " + err.Error()
}
