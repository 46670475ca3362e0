package observe

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// The arguments and answers in this file travel as JSON, so a later release may add fields.

// Search asks for some of the objects that match a text, in order of their handles.
type Search struct {
	// Text is looked for in each object's name, class and owners, whatever the case. All objects match an empty one.
	Text string
	// Skip is how many matches to leave out, and Most how many to list after those, up to MostListed.
	Skip, Most int
	// From is the handle at which the search begins.
	From hla.ObjectInstanceHandle `json:",omitempty"`
}

// MostSearched bounds the objects that a peer looks at for one Search, since it holds its lock meanwhile.
const MostSearched = 16384

// Found is the answer to a Search. It counts and lists only among the objects that were looked at.
type Found struct {
	Total, Matching int
	Objects         []Object
	// Next is the From of a Search of the remaining objects, or 0 if there are none.
	Next hla.ObjectInstanceHandle `json:",omitempty"`
}

// Object is an object instance.
type Object struct {
	Handle hla.ObjectInstanceHandle
	Class  omt.ObjectClassHandle
	Name   string
	// Owners leaves out the attributes that have none.
	Owners map[omt.AttributeHandle]hla.FederateHandle
}

// Declarations is what one federate publishes and subscribes to.
type Declarations struct {
	Published, Subscribed []Declaration
}

// Declaration is about an attribute at a class, an interaction class, or an interaction class that is directed at an object class.
type Declaration struct {
	Class       omt.ObjectClassHandle      `json:",omitempty"`
	Attribute   omt.AttributeHandle        `json:",omitempty"`
	Interaction omt.InteractionClassHandle `json:",omitempty"`
	// Regions counts the regions of a subscription. It is 0 if the federate subscribes with the default region.
	Regions int  `json:",omitempty"`
	Passive bool `json:",omitempty"`
}

// MostExtents bounds the extents that a View has for each attribute.
const MostExtents = 8

// View is what one federate knows of one object.
type View struct {
	// Object is nil if the object is deleted, or its registration has yet to come.
	Object *Object
	// Class is the one that the federate knows the object as, or else would discover it as. It is 0 if it subscribes to none.
	Class omt.ObjectClassHandle
	// Discovered says that the federate has had the discovery, or has registered the object.
	Discovered bool
	// Attributes has those of the object's own class.
	Attributes []AttributeView

	// NextUpdate is the time of the object's earliest update that waits for a grant, if one was found.
	NextUpdate hla.Time
	// Held counts the receive-order messages that wait for the federate to ask for a time advance,
	// and Ready the callbacks that wait to be evoked. Both are of all objects.
	Held, Ready int
}

// AttributeView is what one federate does with one attribute of an object.
type AttributeView struct {
	Attribute omt.AttributeHandle
	// Subscribed says that the federate subscribes to it at View.Class, and InScope that regions do not rule it out.
	Subscribed, InScope bool
	// Regions counts the update regions if the federate owns the attribute, and else those in which it subscribes.
	// It is 0 for the default region. Extents has the first of their extents.
	Regions int
	Extents []hla.Extent
}
