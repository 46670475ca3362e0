package fedpro

import (
	"math/bits"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

// result writes the fields of a response, and is nil if there are none. It is not used after an error.
// The functions here take what a service returns.
type result func(*m.Writer)

func aHandle[H handle](h H, err error) (result, error) {
	return func(w *m.Writer) { putHandle(w, 1, h) }, err
}

func aSet[H handle](handles []H, err error) (result, error) {
	return func(w *m.Writer) { putHandles(w, 1, handles) }, err
}

func anEnum[E ~uint8](value E, err error) (result, error) {
	return func(w *m.Writer) { putEnum(w, 1, value) }, err
}

func aText(text string, err error) (result, error) {
	return func(w *m.Writer) { w.Text(1, text) }, err
}

func aBool(value bool, err error) (result, error) {
	return func(w *m.Writer) { w.Bool(1, value) }, err
}

func aBound(value uint64, err error) (result, error) {
	return func(w *m.Writer) { w.Uint(1, bound(value)) }, err
}

// aPoint folds a normalized handle into the protocol's 32 bits. Both of its halves count up
// from small numbers, so reversing one keeps the points apart for longest.
func aPoint(value uint64, err error) (result, error) {
	return aBound(uint64(uint32(value)^bits.Reverse32(uint32(value>>32))), err)
}

func aRate(hertz float64, err error) (result, error) {
	return func(w *m.Writer) { w.Double(1, hertz) }, err
}

func aTime(t peer.Time, err error) (result, error) {
	return func(w *m.Writer) { putTime(w, 1, t) }, err
}

func aTimeIfSet(t peer.Time, err error) (result, error) {
	return func(w *m.Writer) {
		w.Begin(1).Bool(1, t.IsSet())
		if t.IsSet() {
			putTime(w, 2, t)
		}
	}, err
}

func aRetraction(h peer.RetractionHandle, err error) (result, error) {
	return func(w *m.Writer) {
		w.Begin(1).Bool(1, h.Valid())
		if h.Valid() {
			putRetraction(w, 2, h)
		}
	}, err
}

func noRetraction(_ peer.RetractionHandle, err error) (result, error) { return nil, err }
