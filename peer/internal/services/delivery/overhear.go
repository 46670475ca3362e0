package delivery

import (
	"reflect"
	"sync"

	"github.com/meshrti/meshrti/peer/hla"
)

// listener has every callback set, to call hear.
type listener struct {
	callbacks hla.Callbacks
	hear      func(name string, arguments []reflect.Value)
}

// listeners are used again, since making one costs many times what a callback does.
var listeners = sync.Pool{New: func() any {
	l := &listener{}
	for field, callback := range reflect.ValueOf(&l.callbacks).Elem().Fields() {
		callback.Set(reflect.MakeFunc(field.Type, func(arguments []reflect.Value) []reflect.Value {
			l.hear(field.Name, arguments)
			return nil
		}))
	}
	return l
}}

// Overhear shows the callbacks that invoke makes, by name and arguments.
// It works by reflection so that no callback, of any part, needs code of its own.
func Overhear(invoke Notice, hear func(name string, arguments []reflect.Value)) {
	l := listeners.Get().(*listener)
	l.hear = hear
	invoke(&l.callbacks)
	l.hear = nil
	listeners.Put(l)
}
