package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Search asks for some of the objects that match a text.
type Search struct {
	// Text is looked for in each object's name, class and owners, whatever the case. All objects match an empty one.
	Text string
	// Skip is how many matches to leave out, and Most how many to list after those.
	Skip, Most int
}

// Matches reports whether the text is in an object's name, class or owners.
func (s Search) Matches(o Object) bool {
	text := strings.ToLower(s.Text)
	has := func(name string) bool { return strings.Contains(strings.ToLower(name), text) }
	return has(o.Name) || has(o.Class) || slices.ContainsFunc(o.Owners, has)
}

// Found is the result of a Search.
type Found struct {
	// Total counts the federation's objects. Searched is less only if every federate is of a release that cannot search.
	Total, Searched, Matching int
	// Objects are sorted by their registrant, and then in the order of their registration.
	Objects []Object
}

// mostSearchBytes keeps a question within one datagram, with room to spare for the handle that it begins at.
const mostSearchBytes = 512

// FindObjects has a member of the federation search all its objects. If they are many, it asks for one slice after another.
func (o *Observer) FindObjects(ctx context.Context, f *Federation, search Search) (Found, error) {
	slice := observe.Search{Text: search.Text, Skip: search.Skip, Most: min(search.Most, MostListed)}
	if len(searchArgument(slice)) > mostSearchBytes {
		return Found{}, errors.New("the text to search for is too long")
	}
	model, err := o.Model(ctx, f)
	if err != nil {
		return Found{}, err
	}

	var result Found
	peers := f.knowingObjects()
	for {
		answer, failed, err := o.askInTurn(ctx, peers, observe.TopicSearch, f.Execution, searchArgument(slice))
		if isUnknownTopic(err) {
			return o.searchList(ctx, f, search)
		}
		if err != nil {
			return Found{}, err
		}
		peers = peers[failed:] // A silent peer must not delay every slice.

		var found observe.Found
		err = json.Unmarshal(answer, &found)
		if err != nil {
			return Found{}, err
		}
		result.Total += found.Total
		result.Searched += found.Total
		result.Matching += found.Matching
		for _, object := range found.Objects {
			result.Objects = append(result.Objects, f.describe(model, object))
		}

		if found.Next <= slice.From {
			return result, nil
		}
		slice.From = found.Next
		slice.Skip = max(slice.Skip-found.Matching, 0)
		slice.Most -= len(found.Objects)
	}
}

func searchArgument(search observe.Search) []byte {
	argument, _ := json.Marshal(search) // Text and numbers cannot fail to encode.
	return argument
}

// knowingObjects returns the peers that know every object. Once all federates have gone, any member does.
func (f *Federation) knowingObjects() []gossip.Peer {
	if len(f.Federates) == 0 {
		return f.holders
	}
	return f.answering()
}

// searchList searches the list that a peer of an older release gives.
func (o *Observer) searchList(ctx context.Context, f *Federation, search Search) (Found, error) {
	list, total, err := o.Objects(ctx, f)
	if err != nil {
		return Found{}, err
	}
	found := Found{Total: total, Searched: len(list)}
	list = slices.DeleteFunc(list, func(object Object) bool { return !search.Matches(object) })
	found.Matching = len(list)
	list = list[min(max(search.Skip, 0), len(list)):]
	found.Objects = list[:min(max(search.Most, 0), len(list))]
	return found, nil
}

// Object returns an object as it is now, and whether it exists.
func (o *Observer) Object(ctx context.Context, f *Federation, handle peer.ObjectInstanceHandle) (object Object, exists bool, err error) {
	model, err := o.Model(ctx, f)
	if err != nil {
		return Object{}, false, err
	}
	answer, err := o.askAny(ctx, f.answering(), observe.TopicInspect, f.Execution, handleArgument(handle))
	if isUnknownTopic(err) {
		return o.objectInList(ctx, f, handle)
	}
	if err != nil {
		return Object{}, false, err
	}
	var view observe.View
	err = json.Unmarshal(answer, &view)
	if err != nil || view.Object == nil {
		return Object{}, false, err
	}
	return f.describe(model, *view.Object), true, nil
}

// objectInList looks for an object in the list that a peer of an older release gives.
func (o *Observer) objectInList(ctx context.Context, f *Federation, handle peer.ObjectInstanceHandle) (Object, bool, error) {
	list, _, err := o.Objects(ctx, f)
	index := slices.IndexFunc(list, func(object Object) bool { return object.Handle == handle })
	if index < 0 {
		return Object{}, false, err
	}
	return list[index], true, nil
}

func handleArgument(handle peer.ObjectInstanceHandle) []byte {
	var w wire.Buffer
	w.Uint(uint64(handle))
	return w.B
}

// RequestValues gives the owners of some objects a ProvideAttributeValueUpdate callback for each.
// Their updates go to the subscribers as any others do, and a Watch shows them.
// It names each federate that could not be asked, with the reason.
func (o *Observer) RequestValues(ctx context.Context, f *Federation, objects []peer.ObjectInstanceHandle) (failures []string, err error) {
	const mostInADatagram = 50
	for handles := range slices.Chunk(objects, mostInADatagram) {
		var w wire.Buffer
		wire.PutList(&w, handles)
		_, refusals, err := o.askFederates(ctx, f, f.Federates, observe.TopicProvide, w.B)
		if err != nil {
			return nil, err
		}
		failures = append(failures, refusals...)
	}
	slices.Sort(failures)
	return slices.Compact(failures), nil
}
