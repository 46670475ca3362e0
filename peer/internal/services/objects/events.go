package objects

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// listeners are the functions that the parts above this one have registered. Each list runs in order of registration.
type listeners struct {
	registered   []func(*Object)
	discovered   []func(*Object)
	rescoped     []func(*Object)
	scopesSent   []func(*Object, members.Set)
	removed      []func(*Object)
	forgotten    []func(*Object)
	orphaned     []func(*Object, []omt.AttributeHandle)
	ownerChanged []func(o *Object, a omt.AttributeHandle, former hla.FederateHandle)
}

// OnRegistered has listener hear of each object that this federate registers.
func (p *Part) OnRegistered(listener func(*Object)) {
	p.listeners.registered = append(p.listeners.registered, listener)
}

// OnDiscovered has listener hear of each object that this federate comes to know.
func (p *Part) OnDiscovered(listener func(*Object)) {
	p.listeners.discovered = append(p.listeners.discovered, listener)
}

// OnRescoped has listener hear that the subscribers which overlap an object's update regions may have changed.
func (p *Part) OnRescoped(listener func(*Object)) {
	p.listeners.rescoped = append(p.listeners.rescoped, listener)
}

// OnScopesSent has listener hear that some federates were sent an object's scopes.
func (p *Part) OnScopesSent(listener func(*Object, members.Set)) {
	p.listeners.scopesSent = append(p.listeners.scopesSent, listener)
}

// OnRemoved has listener hear that this federate is done with an object.
func (p *Part) OnRemoved(listener func(*Object)) {
	p.listeners.removed = append(p.listeners.removed, listener)
}

// OnForgotten has listener hear, at every member, that the ledger has dropped a shared object.
func (p *Part) OnForgotten(listener func(*Object)) {
	p.listeners.forgotten = append(p.listeners.forgotten, listener)
}

// OnOrphaned has listener hear, at every member, that a departure left attributes of a shared object unowned.
func (p *Part) OnOrphaned(listener func(*Object, []omt.AttributeHandle)) {
	p.listeners.orphaned = append(p.listeners.orphaned, listener)
}

// OnOwnerChanged has listener hear, at every member, that an object's Holdings have a new owner, or none, for
// an attribute. A federate that divests hears at once, so what it sends then arrives before the transfer.
// One that acquires hears of no owner first, and of itself just before its notification.
func (p *Part) OnOwnerChanged(listener func(o *Object, a omt.AttributeHandle, former hla.FederateHandle)) {
	p.listeners.ownerChanged = append(p.listeners.ownerChanged, listener)
}

// Remover is the part that makes the callbacks of messages.
type Remover interface {
	// RemoveSilently queues the callback for an object that went without a deletion message, and then calls Drop.
	RemoveSilently(o *Object, producer hla.FederateHandle)
}

// Acquirer is the part that acquires attributes.
type Acquirer interface {
	// AwaitedPrivileges returns, sorted, the objects whose privilege to delete this federate is acquiring.
	AwaitedPrivileges() []hla.ObjectInstanceHandle
}

// Connect names the parts that this one calls although they are made after it.
func (p *Part) Connect(remover Remover, acquirer Acquirer) {
	p.remover = remover
	p.acquirer = acquirer
}
