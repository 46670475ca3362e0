package mom

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
)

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
		"string": "String", "bool": "Boolean", "uint64": "Number", "float64": "Number", "Time": "LogicalTime", "Order": "OrderType",
		"Transportation": "TransportationTypeHandle", "Range": "RangeBounds", "RetractionHandle": "MessageRetractionHandle",
	}
)

// describeResult returns the result of a service, which is nil if it has none.
func describeResult(result any) argument {
	name := "Null"
	value := ""
	if t := reflect.TypeOf(result); t != nil {
		name, value = cmp.Or(standardNames[t.Name()], t.Name()), fmt.Sprint(result)
		if t.Kind() == reflect.Slice {
			name = t.Elem().Name() + "Set"
		}
	}
	kind := slices.IndexFunc(argumentTypes, func(e omt.Enumerator) bool { return e.Name == name })
	if kind < 0 {
		return describeResult(value)
	}
	return argument{int32(kind), name, value}
}
