package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Reason is why a federate does not get an object's updates, or else that it does.
type Reason string

// The reasons.
const (
	Gets           Reason = "gets it"
	Owns           Reason = "owns it"
	NotPublished   Reason = "not published"
	NotSubscribed  Reason = "not subscribed"
	NoOverlap      Reason = "no overlap"
	WaitingForTime Reason = "waiting for time"
	NotEvoking     Reason = "not evoking callbacks"
)

// Verdict is a Reason, with a sentence that gives the particulars.
type Verdict struct {
	// Attribute is empty for the whole object.
	Attribute string `json:"attribute"`
	Reason    Reason `json:"reason"`
	Text      string `json:"text"`
}

// Explanation says whether a federate gets an object, and each of its attributes.
type Explanation struct {
	Verdict
	Attributes []Verdict `json:"attributes"`
}

var errNewerModel = errors.New("the FOM has just grown; ask again")

// Explain asks a federate, and the owners of an object, why the federate does not get the object's updates.
func (o *Observer) Explain(ctx context.Context, f *Federation, m *Federate, object peer.ObjectInstanceHandle) (Explanation, error) {
	model, err := o.Model(ctx, f)
	if err != nil {
		return Explanation{}, err
	}
	views, failures, err := o.inspect(ctx, f, []*Federate{m}, object)
	if err != nil {
		return Explanation{}, err
	}
	if len(failures) > 0 {
		return Explanation{}, errors.New(failures[0])
	}
	e := explainer{federation: f, model: model, federate: m, view: views[m.Handle]}
	if e.view.Object == nil {
		return Explanation{}, fmt.Errorf("%q has no such object: it is deleted, or its registration is still on the way", m.Name)
	}
	if byHandle(model.ObjectClasses, e.view.Object.Class) == nil {
		return Explanation{}, errNewerModel
	}

	// The owners only add their regions, so the verdict stands without them.
	e.owners, _, err = o.inspect(ctx, f, f.describe(model, *e.view.Object).owners(), object)
	if err != nil {
		return Explanation{}, err
	}
	return e.explain(), nil
}

// owners returns each federate that owns one of the attributes.
func (o Object) owners() (list []*Federate) {
	for _, attribute := range o.Attributes {
		if attribute.Owner != nil && !slices.Contains(list, attribute.Owner) {
			list = append(list, attribute.Owner)
		}
	}
	return list
}

// views holds what some federates know of one object.
type views map[peer.FederateHandle]observe.View

func (o *Observer) inspect(
	ctx context.Context, f *Federation, asked []*Federate, object peer.ObjectInstanceHandle,
) (result views, failures []string, err error) {
	answers, failures, err := o.askFederates(ctx, f, asked, observe.TopicInspect, handleArgument(object))
	if err != nil {
		return nil, nil, err
	}
	result = views{}
	for _, answer := range answers {
		var view observe.View
		err := json.Unmarshal(answer.content, &view)
		if err != nil {
			return nil, nil, err
		}
		result[answer.from.Handle] = view
	}
	return result, failures, nil
}

// explainer draws conclusions from one federate's view of an object, and from the views of its owners.
type explainer struct {
	federation *Federation
	model      *Model
	federate   *Federate
	view       observe.View
	owners     views
}

func (e *explainer) explain() Explanation {
	var result Explanation
	// The object's verdict is that of the subscribed attribute which gets furthest.
	order := []Reason{NotSubscribed, Owns, NotPublished, NoOverlap, Gets}
	best := e.notSubscribed("any attribute")
	for _, attribute := range e.view.Attributes {
		definition := byHandle(e.model.Attributes, attribute.Attribute)
		isUnusedPrivilege := attribute.Attribute == omt.PrivilegeToDelete && !attribute.Subscribed
		if definition == nil || isUnusedPrivilege {
			continue
		}
		verdict := e.judge(attribute, definition.Name)
		verdict.Attribute = definition.Name
		result.Attributes = append(result.Attributes, verdict)

		// A subscription to the privilege to delete discovers the object, but brings no values.
		counts := attribute.Attribute != omt.PrivilegeToDelete && (attribute.Subscribed || verdict.Reason == Owns)
		if counts && slices.Index(order, verdict.Reason) > slices.Index(order, best.Reason) {
			best = verdict
		}
	}

	if best.Reason == Gets {
		best = e.delivery()
	}
	result.Verdict = Verdict{Reason: best.Reason, Text: best.Text}
	return result
}

func (e *explainer) judge(attribute observe.AttributeView, name string) Verdict {
	who := e.federate.Name
	owner := e.view.Object.Owners[attribute.Attribute]
	switch {
	case owner == e.federate.Handle:
		return Verdict{Reason: Owns, Text: fmt.Sprintf("%q owns %s, and is not sent its own updates.", who, name)}
	case !attribute.Subscribed:
		return e.notSubscribed(name)
	case owner == 0:
		const text = "Nobody owns %s. Its registrant did not publish it, or it was divested, and no publisher has acquired it."
		return Verdict{Reason: NotPublished, Text: fmt.Sprintf(text, name)}
	case !attribute.InScope:
		const text = "%q subscribes to %s in %s, and %s."
		return Verdict{Reason: NoOverlap, Text: fmt.Sprintf(text, who, name, e.regionsText(attribute), e.ownersRegions(owner, attribute))}
	}
	return Verdict{Reason: Gets, Text: fmt.Sprintf("%q subscribes to %s, and it is in scope.", who, name)}
}

func (e *explainer) notSubscribed(what string) Verdict {
	who := e.federate.Name
	class := e.model.ObjectClassName(cmp.Or(e.view.Class, e.view.Object.Class))
	var text string
	switch e.view.Class {
	case 0:
		text = fmt.Sprintf("%q subscribes to neither %s nor a superclass.", who, class)
	case e.view.Object.Class:
		text = fmt.Sprintf("%q does not subscribe to %s of %s.", who, what, class)
	default:
		text = fmt.Sprintf("%q knows the object only by its superclass %s, and does not subscribe to %s there.", who, class, what)
	}
	return Verdict{Reason: NotSubscribed, Text: text}
}

// ownersRegions says where the owner of an attribute updates it.
func (e *explainer) ownersRegions(owner peer.FederateHandle, attribute observe.AttributeView) string {
	for _, owners := range e.owners[owner].Attributes {
		if owners.Attribute == attribute.Attribute {
			return fmt.Sprintf("%q updates it in %s", e.federation.byHandle[owner].Name, e.regionsText(owners))
		}
	}
	return "its owner, which does not answer now, last said that it updates it elsewhere"
}

func (e *explainer) regionsText(attribute observe.AttributeView) string {
	if attribute.Regions == 0 {
		return "the default region"
	}
	var extents []string
	for _, extent := range attribute.Extents {
		extents = append(extents, e.model.ExtentText(extent))
	}
	text := strings.Join(extents, " or ")
	if len(extents) == observe.MostExtents {
		text += fmt.Sprintf(" (the first extents of %d %s)", attribute.Regions, english.PluralWord(attribute.Regions, "region", ""))
	}
	return text
}

// ExtentText gives an extent's exact bounds, as in "X [0, 10) × Y [5, 6)".
func (m *Model) ExtentText(extent peer.Extent) string {
	var ranges []string
	for _, bounds := range extent {
		name := fmt.Sprint("dimension ", bounds.Dimension)
		dimension := byHandle(m.Dimensions, bounds.Dimension)
		if dimension != nil {
			name = dimension.Name
		}
		ranges = append(ranges, fmt.Sprintf("%s [%d, %d)", name, bounds.Lower, bounds.Upper))
	}
	if len(ranges) == 0 {
		return "a region without dimensions"
	}
	return strings.Join(ranges, " × ")
}

// delivery says what becomes of the updates that the federate is sent.
func (e *explainer) delivery() Verdict {
	who := e.federate.Name
	switch {
	case !e.view.Discovered:
		const text = "%q has yet to run the callback that discovers the object. Callbacks waiting: %d."
		return Verdict{Reason: NotEvoking, Text: fmt.Sprintf(text, who, e.view.Ready)}
	case e.view.NextUpdate.IsSet():
		text := fmt.Sprintf("An update for time %v has reached %q, which is at time %v. %s",
			e.view.NextUpdate, who, e.federate.Time, e.advanceText())
		return Verdict{Reason: WaitingForTime, Text: text}
	case e.view.Held > 0:
		const text = "%q is time constrained, so it gets receive-order messages only while it asks for a time advance. " +
			"Messages waiting, of this object or others: %d."
		return Verdict{Reason: WaitingForTime, Text: fmt.Sprintf(text, who, e.view.Held)}
	}
	text := fmt.Sprintf("%q has discovered the object, and is sent its updates.", who)
	if e.view.Ready > 0 {
		text += fmt.Sprintf(" Callbacks that it has yet to evoke, of this object or others: %d.", e.view.Ready)
	}
	return Verdict{Reason: Gets, Text: text}
}

// advanceText says what keeps the federate from a later time.
func (e *explainer) advanceText() string {
	if !e.federate.Requested.IsSet() {
		return "It has not asked for a time advance."
	}
	text := fmt.Sprintf("It has asked for time %v", e.federate.Requested)
	for _, holdup := range e.federation.Holdups {
		isForTime := holdup.Kind == hla.WaitTime || holdup.Kind == observe.WaitPause
		if isForTime && slices.Contains(holdup.Waiters, e.federate.Name) {
			return text + ", and " + holdup.Text + "."
		}
	}
	return text + "."
}
