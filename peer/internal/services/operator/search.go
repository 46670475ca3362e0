package operator

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// search answers an observe.Search. The peer does the searching, so that the answer is small however many objects there are.
func (p *Part) search(argument []byte) ([]byte, error) {
	var search observe.Search
	err := json.Unmarshal(argument, &search)
	if err != nil {
		return nil, err
	}

	filter := p.newFilter(search.Text)
	most := min(search.Most, observe.MostListed)
	var found observe.Found
	found.Next = p.deps.Objects.EachExisting(search.From, observe.MostSearched, func(o *objects.Object) {
		found.Total++
		if !filter.matches(o) {
			return
		}
		found.Matching++
		if found.Matching > search.Skip && len(found.Objects) < most {
			found.Objects = append(found.Objects, describeObject(o))
		}
	})
	return json.Marshal(found)
}

// filter is a text in small letters, with the classes and the federates whose names have it.
type filter struct {
	text    string
	classes map[omt.ObjectClassHandle]bool
	owners  []hla.FederateHandle
}

func (p *Part) newFilter(text string) *filter {
	f := &filter{text: strings.ToLower(text), classes: map[omt.ObjectClassHandle]bool{}}
	for _, class := range p.deps.FOM.Model().ObjectClasses {
		_, withoutRoot, _ := strings.Cut(class.FullName, ".")
		f.classes[class.Handle] = f.isIn(withoutRoot)
	}
	for _, federate := range p.deps.Roster.Federates() {
		if f.isIn(federate.Name) {
			f.owners = append(f.owners, federate.Handle)
		}
	}
	return f
}

func (f *filter) isIn(name string) bool { return strings.Contains(strings.ToLower(name), f.text) }

func (f *filter) matches(o *objects.Object) bool {
	return f.text == "" || f.classes[o.Class] || slices.ContainsFunc(f.owners, o.Holdings.Includes) || f.isIn(o.Name())
}

func describeObject(o *objects.Object) observe.Object {
	owners := make(map[omt.AttributeHandle]hla.FederateHandle, len(o.Holdings))
	for _, holding := range o.Holdings {
		owners[holding.Attribute] = holding.Owner
	}
	return observe.Object{Handle: o.Handle, Class: o.Class, Name: o.Name(), Owners: owners}
}
