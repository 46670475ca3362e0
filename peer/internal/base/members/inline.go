package members

// The compiler can inline the methods of Set in a package that imports this one, and not lbts/slots,
// only if it has inlined them here. Without that, each is a call and each loop over All allocates.
// So this function, which never runs, calls every method that is small enough. A test checks the effect.
func inlineMethods(s Set, slot Slot) (count int) {
	s = s.With(slot).Without(slot).Union(s).Common(s).Minus(s)
	if s.Has(slot) || s.Meets(s) || s.Empty() {
		count = s.Len() + s.Rank(slot) + int(s.Words()[0])
	}
	for range s.All() {
		count++
	}
	return count
}

var _ = inlineMethods
