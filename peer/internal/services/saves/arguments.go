package saves

import (
	"bytes"
	"errors"
	"math"
	"reflect"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/logical"
)

// encodeCalls returns the calls that a notice makes: for each, the callback's name and its arguments.
// None of them brings a message, since those are saved as their records.
func encodeCalls(notice delivery.Notice) []byte {
	var w wire.Buffer
	delivery.Overhear(notice, func(name string, arguments []reflect.Value) {
		w.Text(name)
		for _, argument := range arguments {
			encodeValue(&w, argument)
		}
	})
	return w.B
}

// decodeCalls returns a notice that makes the calls which encodeCalls wrote.
func decodeCalls(calls []byte) (delivery.Notice, error) {
	err := makeCalls(calls, &hla.Callbacks{}) // With no callback set, this only checks the encoding.
	notice := func(c *hla.Callbacks) { _ = makeCalls(calls, c) }
	return notice, err
}

func makeCalls(calls []byte, callbacks *hla.Callbacks) error {
	d := decoder{wire.Read(calls)}
	for d.More() {
		name := d.Text()
		callback := reflect.ValueOf(callbacks).Elem().FieldByName(name)
		if !callback.IsValid() {
			return wire.ErrMalformed
		}

		arguments := make([]reflect.Value, callback.Type().NumIn())
		for i := range arguments {
			arguments[i] = reflect.New(callback.Type().In(i)).Elem()
			d.value(arguments[i])
		}
		if !callback.IsNil() {
			callback.Call(arguments)
		}
	}
	return d.Err()
}

func encodeValue(w *wire.Buffer, v reflect.Value) {
	switch value := v.Interface().(type) {
	case []byte:
		w.Bytes(value)
	case error:
		w.Text(value.Error())
	case hla.Time:
		w.Bool(value.IsSet())
		w.Bool(value.Type() == hla.Integer64Time)
		if value.Type() == hla.Integer64Time {
			w.Uint(uint64(value.Int()))
		} else {
			w.Uint(math.Float64bits(value.Float()))
		}
	default:
		encodePlain(w, v)
	}
}

func encodePlain(w *wire.Buffer, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		w.Text(v.String())
	case reflect.Interface: // This is a nil error.
		w.Text("")
	case reflect.Slice:
		w.Len(v.Len())
		for i := range v.Len() {
			encodeValue(w, v.Index(i))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			encodeValue(w, field)
		}
	default:
		w.Uint(v.Uint())
	}
}

// decoder reads what encodeValue wrote.
type decoder struct{ wire.Reader }

// value sets v, which is zero.
func (d *decoder) value(v reflect.Value) {
	switch target := v.Addr().Interface().(type) {
	case *[]byte:
		*target = bytes.Clone(d.Bytes())
	case *error:
		text := d.Text()
		if text != "" {
			*target = errors.New(text)
		}
	case *hla.Time:
		isSet := d.Bool()
		scale := lbts.Scale(d.Byte())
		t := lbts.Time(d.Uint())
		if isSet {
			*target = logical.Time(scale, t)
		}
	default:
		d.plain(v)
	}
}

func (d *decoder) plain(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(d.Text())
	case reflect.Slice:
		for i := range d.Count() {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			d.value(v.Index(i))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			d.value(field)
		}
	default:
		v.SetUint(d.Uint())
	}
}
