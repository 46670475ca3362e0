package regions

import (
	"cmp"
	"slices"
)

// List returns up to most of the committed regions, by handle, and how many regions there are.
func (p *Part) List(most int) (list []*Region, total int) {
	for _, r := range p.byHandle {
		if len(list) == most {
			break
		}
		if r.Shape != nil {
			list = append(list, r)
		}
	}
	slices.SortFunc(list, func(a, b *Region) int { return cmp.Compare(a.Handle, b.Handle) })
	return list, len(p.byHandle)
}
