package federation

import (
	"bytes"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

const (
	// quickModel is the most text that is read and merged under the lock. It takes some milliseconds.
	quickModel = 256 << 10
	// mostLoads bounds the finished loads that are kept, for joins that were then refused.
	mostLoads = 4
)

// load is the merge of some modules into the execution's present model, made without the lock.
type load struct {
	texts  []moduleText
	done   bool
	merged *omt.Model
	err    error
}

// PrepareJoin reports whether Join would be quick with these modules. If not, it starts to merge them.
func (p *Part) PrepareJoin(modules []*omt.Module) bool {
	return p.prepare(textsOf(missing(p.fom.Model(), modules)))
}

// PrepareEntry is PrepareJoin for the entry of any member's join.
func (p *Part) PrepareEntry(payload []byte) bool {
	r := wire.Read(payload)
	_, _, _ = r.Byte(), r.Bytes(), r.Bytes() // These are the kind, and the federate's name and type.
	return p.prepare(readModules(&r))
}

// PrepareSnapshot is PrepareJoin for a snapshot, in which this part's section starts with the modules.
func (p *Part) PrepareSnapshot(state []byte) bool {
	r := wire.Read(bus.FindSection(state, bus.SectionFederation))
	return p.prepare(readModules(&r))
}

func (p *Part) prepare(texts []moduleText) bool {
	model := p.fom.Model()
	parsed := p.parsed
	size := 0
	for _, text := range slices.Concat(textsOf(model.Modules), texts) {
		size += len(text.source)
	}
	known := sortBySource(model.Modules)
	isNew := func(text moduleText) bool { return known.find(text.source) == nil }
	if size <= quickModel || !slices.ContainsFunc(texts, isNew) {
		return true
	}
	if l := p.findLoad(texts); l != nil {
		return l.done
	}
	l := &load{}
	for _, text := range texts {
		l.texts = append(l.texts, moduleText{text.name, bytes.Clone(text.source)})
	}
	if len(p.loads) >= mostLoads && p.loads[0].done {
		p.loads = p.loads[1:]
	}
	p.loads = append(p.loads, l)
	p.scheduler.Offload(func() func() {
		merged, err := parseAndMerge(model, l.texts, parsed)
		return func() {
			l.done = true
			l.merged = merged
			l.err = err
		}
	})
	return false
}

func (p *Part) findLoad(texts []moduleText) *load {
	same := func(a, b moduleText) bool { return a.name == b.name && bytes.Equal(a.source, b.source) }
	for _, l := range p.loads {
		if slices.EqualFunc(l.texts, texts, same) {
			return l
		}
	}
	return nil
}
