// Command check holds generated types to the samples on its standard input.
// The test adds a file that fills types.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"slices"
)

var types = map[string]reflect.Type{}

type sample struct {
	Type   string
	Member int // This is -1 for a datatype.
	Data   []byte
	Zeros  int // This many zeros follow Data in what is decoded.
	Leaves []string
	Error  string
}

func main() {
	var samples []sample
	if err := json.NewDecoder(os.Stdin).Decode(&samples); err != nil {
		log.Fatal(err)
	}
	for _, s := range samples {
		if err := check(s); err != nil {
			log.Fatalf("%s, member %d, bytes %x: %v", s.Type, s.Member, s.Data, err)
		}
	}
	fmt.Println(len(samples), "agree")
}

func check(s sample) error {
	v := reflect.New(types[s.Type])
	call := func(verb string, b []byte) []reflect.Value {
		if s.Member < 0 {
			return v.MethodByName(verb + "Binary").Call([]reflect.Value{reflect.ValueOf(b)})
		}
		method := v.MethodByName(verb + "Member")
		return method.Call([]reflect.Value{reflect.ValueOf(b), reflect.ValueOf(s.Member).Convert(method.Type().In(1))})
	}
	for range 2 { // The second round decodes into a value that is in use.
		input := append(bytes.Clone(s.Data), make([]byte, s.Zeros)...)
		err, _ := call("Unmarshal", input)[0].Interface().(error)
		if err != nil && err.Error() == s.Error {
			return nil
		}
		if err != nil || s.Error != "" {
			return fmt.Errorf("got error %v, want %q", err, s.Error)
		}
		clear(input)
	}
	got := leaves(nil, v.Elem())
	if !slices.Equal(got, s.Leaves) {
		return fmt.Errorf("decoded %q, want %q", got, s.Leaves)
	}
	out := call("Append", []byte{1})
	if !bytes.Equal(out[0].Bytes()[1:], s.Data) || !out[1].IsNil() {
		return fmt.Errorf("encoded %x, %v", out[0].Bytes()[1:], out[1])
	}
	return nil
}

// leaves appends the numbers, booleans and texts in v that are not zero.
func leaves(list []string, v reflect.Value) []string {
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			list = leaves(list, v.Field(i))
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		for i := range v.Len() {
			list = leaves(list, v.Index(i))
		}
	case v.CanInt():
		list = append(list, fmt.Sprint(v.Int()))
	case v.CanUint():
		list = append(list, fmt.Sprint(v.Uint()))
	default:
		list = append(list, fmt.Sprint(v))
	}
	return list
}
