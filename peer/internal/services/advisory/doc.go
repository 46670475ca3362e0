// Package advisory tells a federate what the others want of it, and keeps its choices of transportation.
//
// The part remembers the advice that stands: which classes to register, which interactions to send, and at what rate to update
// each attribute. A change of subscriptions, regions or owners only marks what it concerns as stale. When the parts reconcile,
// the advice on that is worked out again, and a callback is queued wherever it differs from the advice that stood.
// While a kind of advisory is switched off, its advice is not kept up to date. Switching it on makes all of it stale.
//
// advisory.go has the part, and events.go hears of changes. classes.go advises on classes, and relevance.go on attributes.
// known.go has what that needs where advisories use the known class. transportation.go changes and queries transportation
// types, inquiry.go asks owners about overlaps ahead of a directed interaction, and save.go saves it all.
package advisory
