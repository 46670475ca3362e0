package mom

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// Describe returns each argument as text. It hands no pointer to package fmt, nor keeps one,
// so that the arguments of a call can stay on the caller's stack while reporting is off.
func Describe(arguments []any) []string {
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

// appendValue writes as fmt's %v does, but bytes as an excerpt.
func appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case reflect.String:
		return append(b, v.String()...)
	case reflect.Struct:
		b = append(b, '{')
		for i := range v.NumField() {
			b = appendValue(separate(b, i), v.Field(i))
		}
		return append(b, '}')
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return appendExcerpt(b, v.Bytes())
		}
		b = append(b, '[')
		for i := range v.Len() {
			b = appendValue(separate(b, i), v.Index(i))
		}
		return append(b, ']')
	}
	return strconv.AppendUint(b, v.Uint(), 10)
}

func separate(b []byte, index int) []byte {
	if index > 0 {
		return append(b, ' ')
	}
	return b
}

func appendExcerpt(b, data []byte) []byte {
	const longest = 64
	if len(data) <= longest {
		return hex.AppendEncode(b, data)
	}
	return fmt.Appendf(hex.AppendEncode(b, data[:longest]), "... (%d bytes)", len(data))
}

// spread returns the arguments of a callback as plain values, in the standard's order.
func spread(arguments []reflect.Value) (all []any) {
	for _, argument := range arguments {
		switch v := argument.Interface().(type) {
		case hla.Discovery:
			all = append(all, v.Object, v.Class, v.Name, v.Producer)
		case hla.Reflection:
			all = withMessage(append(all, v.Object, v.Values.Clone()), v.Message)
		case hla.Interaction:
			all = append(all, v.Class)
			if v.Object != 0 {
				all = append(all, v.Object)
			}
			all = withMessage(append(all, v.Values.Clone()), v.Message)
		case hla.Removal:
			all = withMessage(append(all, v.Object), v.Message)
		case error, fmt.Stringer, []hla.FederateSaveStatus, []hla.FederateRestoreStatus, nil:
			all = append(all, fmt.Sprint(v))
		default:
			all = append(all, v)
		}
	}
	return all
}

func withMessage(all []any, m hla.Message) []any {
	return append(all, m.Tag.Clone(), m.Transportation, m.Producer, m.Regions, m.Time, m.SentOrder, m.ReceivedOrder, m.Retraction)
}
