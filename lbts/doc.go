// Package lbts decides when logical time may advance. It has no clock, socket or lock.
// Its name is the literature's: the lower bound on the timestamp of any message that may still arrive.
//
// # Terms
//
// A [Bound] divides the times into those that are past and those that may still be used. "At t" leaves t itself,
// and "after t" does not. A federate's position is the bound on what it may still receive. Its position plus
// its lookahead is the bound on what it may still send.
//
// A regulating federate tells all the others that bound in a [Report]. Every federate keeps the latest report of
// each regulator on its [Board]. The least bound there is the standard's GALT.
//
// # The states of an advance
//
// A [Clock] is one federate's time. It is in one of three states:
//
//   - It is idle while Mode is Idle. [Clock.Request] starts an advance.
//   - It is advancing while Mode is set and Decided is not. Each [Clock.Step] says which messages of the [Queue] may
//     be released. Once no message can arrive for the target time any more, Step decides the grant.
//   - It is decided while the grant waits behind the released messages. [Clock.Granted] makes it idle at the new time.
//
// After every change, the caller asks [Clock.Report] whether the others must be told a new bound.
//
// # Waiting for the next message
//
// A federate that asks for its next message may be woken by any message, so on its own it can promise no more than
// its GALT plus its lookahead. If all did only that, time would creep forward by one lookahead for each round of reports.
// Such a federate therefore also reports the bound that holds if nothing wakes it, and which reports it has seen.
// It is quiescent if it has seen every report that followed a message to it. The board finds the earliest
// time at which anybody can send, given those that are quiescent. Nobody can be woken before that time, so time jumps there.
//
// # Invariants
//
//   - The bound of a federate never falls while it regulates.
//   - No message is released until no earlier one can arrive, unless the federate asks to flush its queue.
//   - The caller carries each regulator's reports and messages in one ordered stream,
//     so that a report never overtakes a message that it covers.
//   - All boards add and remove the same regulators, with the same epochs, in the same order.
//
// # Files
//
// time.go has times and bounds. clock.go has the advance, and report.go what a regulator tells the others of it.
// board.go derives GALT from the reports. queue.go and run.go hold the messages that wait for their time.
package lbts
