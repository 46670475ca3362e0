package declaration

import (
	"cmp"
	"math"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Kind says what a Topic names.
type Kind uint32

// The kinds of Topic.
const (
	// Attribute is attribute Member of object class Class.
	Attribute Kind = iota
	// Interaction is interaction class Class.
	Interaction
	// Directed is interaction class Member, directed at objects of class Class.
	Directed
	kinds
)

// Topic is one thing that can be subscribed to.
type Topic struct {
	Kind          Kind
	Class, Member uint32
}

// AttributeTopic returns the topic of an attribute at a class.
func AttributeTopic(class omt.ObjectClassHandle, attribute omt.AttributeHandle) Topic {
	return Topic{Kind: Attribute, Class: uint32(class), Member: uint32(attribute)}
}

// InteractionTopic returns the topic of an interaction class.
func InteractionTopic(class omt.InteractionClassHandle) Topic {
	return Topic{Kind: Interaction, Class: uint32(class)}
}

// DirectedTopic returns the topic of an interaction class that is directed at objects of a class.
func DirectedTopic(class omt.ObjectClassHandle, interaction omt.InteractionClassHandle) Topic {
	return Topic{Kind: Directed, Class: uint32(class), Member: uint32(interaction)}
}

func compareTopics(a, b Topic) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind)
	case a.Class != b.Class:
		return cmp.Compare(a.Class, b.Class)
	}
	return cmp.Compare(a.Member, b.Member)
}

// Members converts attribute or interaction class handles to the members of topics.
func Members[H omt.AttributeHandle | omt.InteractionClassHandle](handles []H) []uint32 {
	list := make([]uint32, len(handles))
	for i, h := range handles {
		list[i] = uint32(h)
	}
	return list
}

// Attributes undoes Members.
func Attributes(memberList []uint32) []omt.AttributeHandle {
	attributes := make([]omt.AttributeHandle, len(memberList))
	for i, member := range memberList {
		attributes[i] = omt.AttributeHandle(member)
	}
	return attributes
}

// Terms is how a federate subscribes to a topic, with the default region or in one area.
type Terms struct {
	// Passive terms cause no advice to start publishing.
	Passive bool
	// Rate is the most updates per second that are wanted, or 0 for all.
	Rate float64
	// Universal terms bring directed interactions whoever owns their target.
	Universal bool
}

func (t Terms) encode(w *wire.Buffer) {
	w.Bool(t.Passive)
	w.Fixed(math.Float64bits(t.Rate))
	w.Bool(t.Universal)
}

func decodeTerms(r *wire.Reader) (t Terms) {
	t.Passive = r.Bool()
	t.Rate = math.Float64frombits(r.Fixed())
	t.Universal = r.Bool()
	return t
}

// subscription is a topic and the terms on which it is wanted.
type subscription struct {
	topic Topic
	terms Terms
}
