package delivery

import (
	"reflect"
	"sync"

	"github.com/meshrti/meshrti/peer/hla"
)

// listener has every callback set to a function that calls hear.
type listener struct {
	callbacks hla.Callbacks
	hear      func(name string, arguments []reflect.Value)
}

// listeners are reused, since making one costs many times what a callback does.
var listeners = sync.Pool{New: func() any { return newListener() }}

func newListener() *listener {
	l := &listener{}
	callbacks := reflect.ValueOf(&l.callbacks).Elem()
	for field, callback := range callbacks.Fields() {
		forward := func(arguments []reflect.Value) []reflect.Value {
			l.hear(field.Name, arguments)
			return nil
		}
		callback.Set(reflect.MakeFunc(field.Type, forward))
	}
	return l
}

// Overhear shows the callbacks that invoke makes, by name and arguments.
// It works by reflection so that no callback, of any part, needs code of its own.
func Overhear(invoke Notice, hear func(name string, arguments []reflect.Value)) {
	l := listeners.Get().(*listener)
	l.hear = hear
	invoke(&l.callbacks)
	l.hear = nil
	listeners.Put(l)
}
