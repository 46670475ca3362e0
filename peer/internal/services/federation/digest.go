package federation

import (
	"crypto/sha256"
	"hash"
	"math"
	"sync"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Digest stands for all that a merged model makes a peer do: what each handle means, and every property that a service reads.
// It leaves out what only people read, such as semantics and the names of files. What it covers is part of the wire format.
type Digest [sha256.Size]byte

// Model is a merged model with its digest.
type Model struct {
	*omt.Model
	digest Digest
}

// Digested computes the digest of a model. That takes time for a large one, so call it without the lock.
func Digested(model *omt.Model) Model {
	w := &digestWriter{hash: sha256.New()}
	writeEach(w, model.ObjectClasses, w.objectClass)
	writeEach(w, model.Attributes, w.attribute)
	writeEach(w, model.InteractionClasses, w.interactionClass)
	writeEach(w, model.Parameters, w.parameter)
	writeEach(w, model.Dimensions, w.dimension)
	writeEach(w, model.Spaces, w.space)
	writeEach(w, model.DataTypes, w.dataType)
	writeEach(w, model.UpdateRates, w.updateRate)
	w.switches(model.Switches)
	w.Text(model.TimeType)
	w.flush()
	return Model{Model: model, digest: Digest(w.hash.Sum(nil))}
}

var standardModel = sync.OnceValue(func() Model { return Digested(omt.Standard()) })

// digestWriter writes what a digest covers. Handles are left out where they are the place in a list.
type digestWriter struct {
	wire.Buffer
	hash hash.Hash
}

// flush hashes what was written and empties the buffer, so that the memory does not grow with the model.
func (w *digestWriter) flush() {
	w.hash.Write(w.B)
	w.B = w.B[:0]
}

func writeEach[T any](w *digestWriter, list []T, write func(T)) {
	w.Len(len(list))
	for _, item := range list {
		write(item)
		w.flush()
	}
}

func (w *digestWriter) objectClass(c *omt.ObjectClass) {
	var parent omt.ObjectClassHandle
	if c.Parent != nil {
		parent = c.Parent.Handle
	}
	w.Text(c.Name)
	w.Uint(uint64(parent))
	wire.PutList(&w.Buffer, c.Dimensions)
	wire.PutList(&w.Buffer, c.DirectedInteractions)
	w.Byte(byte(c.Sharing))
	w.Bool(c.Management)
}

func (w *digestWriter) attribute(a *omt.Attribute) {
	w.Text(a.Name)
	w.Uint(uint64(a.Class))
	w.Text(a.DataType)
	w.Byte(byte(a.Order))
	w.Byte(byte(a.Transportation))
	wire.PutList(&w.Buffer, a.Dimensions)
	w.Byte(byte(a.Sharing))
}

func (w *digestWriter) interactionClass(c *omt.InteractionClass) {
	var parent omt.InteractionClassHandle
	if c.Parent != nil {
		parent = c.Parent.Handle
	}
	w.Text(c.Name)
	w.Uint(uint64(parent))
	w.Byte(byte(c.Order))
	w.Byte(byte(c.Transportation))
	wire.PutList(&w.Buffer, c.Dimensions)
	w.Byte(byte(c.Sharing))
	w.Bool(c.Management)
}

func (w *digestWriter) parameter(p *omt.Parameter) {
	w.Text(p.Name)
	w.Uint(uint64(p.Class))
	w.Text(p.DataType)
}

func (w *digestWriter) dimension(d *omt.Dimension) {
	w.Text(d.Name)
	w.Text(d.Space)
	w.Uint(d.UpperBound)
	w.Bool(d.HasDefault)
	w.Uint(d.DefaultLower)
	w.Uint(d.DefaultUpper)
}

func (w *digestWriter) space(s *omt.Space) {
	w.Text(s.Name)
	wire.PutList(&w.Buffer, s.Dimensions)
}

// dataType is covered because peers encode values themselves, for the MOM, microservices and tools.
func (w *digestWriter) dataType(t *omt.DataType) {
	w.Text(t.Name)
	w.Byte(byte(t.Kind))
	w.Len(t.Bits)
	w.Bool(t.LittleEndian)
	w.Text(t.Representation)
	writeEach(w, t.Enumerators, w.enumerator)
	w.Text(t.Encoding)
	w.Text(t.Element)
	w.Text(t.Cardinality)
	writeEach(w, t.Fields, w.field)
	w.field(t.Discriminant)
	writeEach(w, t.Alternatives, w.alternative)
}

func (w *digestWriter) enumerator(e omt.Enumerator) {
	w.Text(e.Name)
	writeEach(w, e.Values, w.Text)
}

func (w *digestWriter) field(f omt.Field) {
	w.Text(f.Name)
	w.Text(f.DataType)
	w.Text(f.Length)
}

func (w *digestWriter) alternative(a omt.Alternative) {
	w.field(a.Field)
	writeEach(w, a.Enumerators, w.Text)
}

func (w *digestWriter) updateRate(rate omt.UpdateRate) {
	w.Text(rate.Name)
	w.Fixed(math.Float64bits(rate.Hertz))
}

func (w *digestWriter) switches(s omt.Switches) {
	flags := []bool{
		s.AutoProvide, s.ConveyRegionDesignatorSets, s.ConveyProducingFederate,
		s.AttributeScopeAdvisory, s.AttributeRelevanceAdvisory, s.ObjectClassRelevanceAdvisory, s.InteractionRelevanceAdvisory,
		s.ServiceReporting, s.ExceptionReporting, s.DelaySubscriptionEvaluation, s.NonRegulatedGrant,
		s.AllowRelaxedDDM, s.AdvisoriesUseKnownClass, s.SendServiceReportsToFile,
	}
	writeEach(w, flags, w.Bool)
	w.Text(s.AutomaticResignAction)
}

func readDigest(r *wire.Reader) (digest Digest) {
	for i := range digest {
		digest[i] = r.Byte()
	}
	return digest
}
