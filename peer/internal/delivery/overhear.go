package delivery

import (
	"reflect"

	"github.com/meshrti/meshrti/peer/hla"
)

// Overhear shows the callbacks that invoke makes, by name and arguments.
// It works by reflection so that no callback, of any part, needs code of its own.
func Overhear(invoke Notice, hear func(name string, arguments []reflect.Value)) {
	var listeners hla.Callbacks
	for field, listener := range reflect.ValueOf(&listeners).Elem().Fields() {
		listener.Set(reflect.MakeFunc(field.Type, func(arguments []reflect.Value) []reflect.Value {
			hear(field.Name, arguments)
			return nil
		}))
	}
	invoke(&listeners)
}
