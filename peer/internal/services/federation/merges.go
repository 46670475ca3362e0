package federation

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// quickModel is the most text that is read, merged and digested under the lock. It takes some milliseconds.
	quickModel = 256 << 10
	// mostMerges bounds the finished merges that are kept, for joins that were then refused.
	mostMerges = 4
)

// merge is the merge of some modules into the execution's present model.
type merge struct {
	texts []moduleText
	// done is false while the work goes on without the lock. Afterwards there is a model or an error.
	done  bool
	model Model
	err   error
}

// UseParsed names modules that this peer has read already, which spares reading them again.
func (p *Part) UseParsed(modules []*omt.Module) { p.parsed = modules }

// prepare reports whether merged would be quick for these modules. If not, it starts to merge them without the lock.
func (p *Part) prepare(texts []moduleText) bool {
	size := sizeOf(textsOf(p.model.Modules)) + sizeOf(texts)
	if size <= quickModel || !addsTo(p.model.Model, texts) {
		return true
	}
	m := p.findMerge(texts)
	if m != nil {
		return m.done
	}

	m = p.addMerge(texts)
	work := p.mergeWork(m.texts)
	p.scheduler.Offload(func() (finish func()) {
		model, err := work()
		return func() { m.finish(model, err) }
	})
	return false
}

// merged returns the execution's model with more modules. It does not change the execution.
func (p *Part) merged(texts []moduleText) (Model, error) {
	if !addsTo(p.model.Model, texts) {
		return p.model, nil
	}
	m := p.findMerge(texts)
	if m == nil {
		m = p.addMerge(texts)
	}
	if !m.done {
		work := p.mergeWork(m.texts)
		model, err := work()
		m.finish(model, err)
	}
	return m.model, m.err
}

// mergeWork returns a function that merges modules into the present model, and that may run without the lock.
func (p *Part) mergeWork(texts []moduleText) func() (Model, error) {
	base := p.model.Model
	parsed := p.parsed
	mergeModules := p.build.Merge
	return func() (Model, error) {
		modules, err := parse(texts, sortBySource(base.Modules, parsed))
		if err != nil {
			return Model{}, err
		}
		model, err := mergeModules(base, modules)
		if err != nil {
			return Model{}, err
		}
		return Digested(model), nil
	}
}

func (m *merge) finish(model Model, err error) {
	m.done = true
	m.model = model
	m.err = err
}

func (p *Part) findMerge(texts []moduleText) *merge {
	for _, m := range p.merges {
		if sameTexts(m.texts, texts) {
			return m
		}
	}
	return nil
}

func (p *Part) addMerge(texts []moduleText) *merge {
	m := &merge{}
	for _, text := range texts {
		m.texts = append(m.texts, moduleText{name: text.name, source: bytes.Clone(text.source)})
	}
	if len(p.merges) >= mostMerges && p.merges[0].done {
		p.merges = p.merges[1:]
	}
	p.merges = append(p.merges, m)
	return m
}

var errModelDiffers = errors.New("this build of meshrti reads the FOM differently from the execution's steward")

// adoptModules merges modules that the steward has merged too. This peer leaves unless it comes to the same digest.
func (p *Part) adoptModules(texts []moduleText, stewards Digest) error {
	model, err := p.merged(texts)
	if err != nil {
		return p.leave(fmt.Errorf("%w, which accepts it: %w", errModelDiffers, err))
	}
	if model.digest != stewards {
		cause := fmt.Errorf("%w: the merged model has the digest %.4x here and %.4x there", errModelDiffers, model.digest, stewards)
		return p.leave(cause)
	}
	p.setModel(model)
	return nil
}

func (p *Part) setModel(model Model) {
	p.model = model
	p.merges = nil
	p.fom.SetModel(model.Model)
}

// leave ends this peer's membership because it cannot follow the execution, and returns the error that says so.
func (p *Part) leave(cause error) error {
	err := wire.Incompatible(cause)
	p.entries.End(err)
	return err
}
