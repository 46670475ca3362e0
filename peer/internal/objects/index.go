package objects

import "github.com/meshrti/meshrti/peer/hla"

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
		if p[h%pageSize] = nil; *p == (page{}) {
			delete(x, h/pageSize)
		}
	}
}
