package omt

import "strings"

// standardTransportation accepts the 1516 and the 1.3 names, in any letter case.
func standardTransportation(name string) (t Transportation, known bool) {
	switch strings.ToLower(name) {
	case "hlareliable", "reliable":
		return Reliable, true
	case "hlabesteffort", "best_effort":
		return BestEffort, true
	}
	return Reliable, false
}

// transportation returns what a name means. One that nothing declares is Reliable, which loses nothing:
// other RTIs take such names from their own settings.
func (b *builder) transportation(name string) (t Transportation, known bool) {
	if declared, ok := b.transportations[name]; ok {
		return declared.value, true
	}
	return standardTransportation(name)
}

func (b *builder) transportationOf(d *decl) Transportation {
	t, known := b.transportation(d.transportation)
	if !known && d.transportation != "" {
		b.warnOnce(d.place, d.name, "uses the unknown transportation %q, which is taken as reliable", d.transportation)
	}
	return t
}

// agreeOnTransportation is agree for names, which may differ as long as they mean the same.
func agreeOnTransportation(c restatement, earlier *string, later string) {
	before, _ := c.b.transportation(*earlier)
	after, _ := c.b.transportation(later)
	if *earlier == "" || before != after {
		agree(c, "the transportation", earlier, later)
	}
}
