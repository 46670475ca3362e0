package objects

import (
	"encoding/binary"
	"runtime"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// With very many objects, most of the work on one is waiting for memory. A processor can wait for many reads at once,
// but only if they are close together and none needs the result of another. So the functions here read what later work
// will need, one step of each chain of pointers at a time. They change nothing.

// So many objects, or update regions, take about 4 MiB. Fewer mostly stay in the caches, and preloading would only cost time.
const (
	manyObjects = 16384
	manyRegions = 4096
)

// PreloadBatch is the most objects that are preloaded together.
const PreloadBatch = 64

// NeedsPreloading reports whether there are so many objects that Preload pays.
func (p *Part) NeedsPreloading() bool { return p.byHandle.Len() >= manyObjects }

// Preload brings into the processor's caches what a receiver uses of at most PreloadBatch objects, which need not exist.
func (p *Part) Preload(handles []hla.ObjectInstanceHandle) {
	var room [PreloadBatch]*Object
	list := room[:len(handles)]
	p.byHandle.GetEach(handles, list)
	for _, o := range list {
		if o != nil {
			o.loadReceiverFields()
		}
	}
}

// PreloadScopes is Preload for the objects of the scope records among some records.
func (p *Part) PreloadScopes(records []byte) {
	if !p.NeedsPreloading() || !p.declarations.HasOwnAreas() {
		return
	}
	handles := make([]hla.ObjectInstanceHandle, 0, PreloadBatch)
	for len(records) > 0 {
		kind, body, rest := wire.CutRecord(records)
		records = rest
		if bus.Record(kind) != bus.RecordScope {
			continue
		}
		h, _ := binary.Uvarint(body) // A malformed record gives 0, which is no object's handle.
		handles = append(handles, hla.ObjectInstanceHandle(h))
		if len(handles) == PreloadBatch {
			p.Preload(handles)
			handles = handles[:0]
		}
	}
	p.Preload(handles)
}

// PreloadRegion brings into the processor's caches what it takes to move a region, and to update its first object.
func (p *Part) PreloadRegion(h hla.RegionHandle) {
	if p.updateRegions.Len() < manyRegions {
		return
	}
	u := p.updateRegions.Get(h)
	p.regions.PreloadEntry(h)
	if u == nil {
		return
	}
	o := u.objectRoom[0]
	u.region.Preload()
	o.loadOwnerFields()
	u.item.Preload()
	o.loadTerms()
	runtime.KeepAlive(p.byHandle.Get(o.Handle))
}

// preloadUpdateRegions returns the update regions that have some handles, and preloads what it takes to rescope their first objects.
// The result lasts until the next call.
func (p *Part) preloadUpdateRegions(handles []hla.RegionHandle) []*updateRegion {
	b := &p.backlog
	b.foundRegions = append(b.foundRegions[:0], make([]*updateRegion, len(handles))...)
	p.updateRegions.GetEach(handles, b.foundRegions)
	for _, u := range b.foundRegions {
		runtime.KeepAlive(u.objectRoom[0])
		runtime.KeepAlive(u.region)
	}
	for _, u := range b.foundRegions {
		u.objectRoom[0].loadOwnerFields()
		u.region.Preload()
	}
	for _, u := range b.foundRegions {
		u.objectRoom[0].loadTerms()
	}
	return b.foundRegions
}

// The functions below read a field in each cache line. KeepAlive stops the compiler from leaving the reads out.

func (o *Object) loadReceiverFields() {
	runtime.KeepAlive(o.Told)
	runtime.KeepAlive(o.Class)
	runtime.KeepAlive(o.reflected)
}

func (o *Object) loadOwnerFields() {
	o.loadReceiverFields()
	runtime.KeepAlive(o.Terms)
}

func (o *Object) loadTerms() {
	if len(o.Terms) == 0 {
		return
	}
	t := &o.Terms[0]
	runtime.KeepAlive(t.regional)
	runtime.KeepAlive(t.told)
	if len(t.told) > 0 {
		runtime.KeepAlive(t.told[len(t.told)-1].levels)
	}
}
