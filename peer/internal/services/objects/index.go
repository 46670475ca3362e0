package objects

import (
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
)

const pageSize = 128

// index finds objects by handle. Handles come in runs, so keeping neighbours
// together spares a table of millions most of its cache misses.
type index map[hla.ObjectInstanceHandle]*page

type page [pageSize]*Object

func (x index) get(h hla.ObjectInstanceHandle) *Object {
	if p := x[h/pageSize]; p != nil {
		return p[h%pageSize]
	}
	return nil
}

func (x index) put(o *Object) {
	p := x[o.Handle/pageSize]
	if p == nil {
		p = new(page)
		x[o.Handle/pageSize] = p
	}
	p[o.Handle%pageSize] = o
}

func (x index) remove(h hla.ObjectInstanceHandle) {
	if p := x[h/pageSize]; p != nil {
		p[h%pageSize] = nil
		if *p == (page{}) {
			delete(x, h/pageSize)
		}
	}
}

// registeredBy returns one federate's objects in order of their handles, without looking at any other.
func (x index) registeredBy(f hla.FederateHandle) (objects []*Object) {
	var numbers []hla.ObjectInstanceHandle
	for number := range x {
		if (number * pageSize).Registrant() == f {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	for _, number := range numbers {
		for _, o := range x[number] {
			if o != nil {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
