package hla

import (
	"errors"
	"time"
)

// ErrInvalidPolicy means that a Policy cannot apply to what it names.
var ErrInvalidPolicy = errors.New("invalid policy")

// Policy is how one federate treats a class or an attribute in real time. Zero fields change nothing.
type Policy struct {
	// Class is an object or interaction class. Its subclasses follow, unless they have a policy of their own.
	Class string
	// Attribute narrows the policy to one attribute.
	Attribute string

	// Deadline has DeadlineMissed called at a subscriber when updates stop for so long.
	Deadline time.Duration
	// Lifespan has a subscriber drop what has waited so long for its callback.
	Lifespan time.Duration
	// KeepLatest has a subscriber keep only the newest value that waits for its callback.
	KeepLatest bool

	// LastValues has an owner send its last value to each federate that comes to want it.
	LastValues bool
	// LatencyBudget is how long a sender may hold messages to batch them. Under 1 ms, every message leaves at once.
	// From 16 ms, even the first message after a pause waits to be batched with others.
	LatencyBudget time.Duration
	// Priority has a sender's messages overtake its others.
	Priority bool
}
