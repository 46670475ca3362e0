package fedpro_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

var (
	succeeded = member(1, record())
	failed    = member(2, record(text("FederateInternalError")))
)

// shortAnswerTimeout spares the tests the wait before each refusal.
func shortAnswerTimeout(s *fedpro.Server) { s.SetAnswerTimeout(time.Millisecond) }

func additional(settings string) value { return record(absent, absent, text(settings)) }

func (r *rig) strict() *client {
	c := r.client()
	c.call(message.ConnectWithConfiguration, additional("strictTime=true"))
	return c
}

func (c *client) answer(callback frame.Number, outcome value) {
	c.sent = c.sent.Next()
	h := frame.Header{Number: c.sent, Session: c.id, LastReceived: c.received, Type: frame.CallbackResponse}
	c.write(frame.Append(nil, h, []byte(outcome.data), uint32(callback)))
}

// evokes takes a callback and answers it.
func (c *client) evokes(kind message.Callback) {
	c.Helper()
	c.next(kind)
	c.answer(c.taken, succeeded)
}

// granted makes an advance, and returns its grant without answering it.
func (f *federate) granted(to float64) frame.Number {
	f.Helper()
	f.call(message.TimeAdvanceRequest, at(to))
	f.hears(message.TimeAdvanceGrant, at(to))
	return f.taken
}

func TestStrictTimeSetting(t *testing.T) {
	r := serve(t, fedpro.Config{}, shortAnswerTimeout)
	c := r.client()
	for _, bad := range []string{"strictTime=yes", "strictTime=", "a=b,strictTime"} {
		c.raises("ConnectionFailed: strictTime must be true or false", message.ConnectWithConfiguration, additional(bad))
		c.raises("NotConnected", message.QueryLogicalTime)
	}
	c.call(message.ConnectWithConfiguration, additional("API.version=IEEE 1516-2010\nstrictTime = true"))
	f := c.create().join("f")
	f.call(message.FlushQueueRequest, at(1))
	f.hears(message.TimeAdvanceGrant, at(1))
	f.raises("InTimeAdvancingState: strictTime", message.TimeAdvanceRequest, at(2))

	other := r.connected().join("other")
	other.granted(1)
	other.granted(2)

	f.call(message.ResignFederationExecution, leaveCleanly)
	f.call(message.Disconnect)
	f.call(message.ConnectWithConfiguration, additional("strictTime=false"))
	f = c.join("f")
	f.granted(1)
	f.granted(2)
}

// timeService is one call, both for a client and for a linked peer. Its callback is 0 if it is expected to cause none.
type timeService struct {
	kind     message.Call
	argument value
	linked   func(*peer.Peer) error
	callback message.Callback
}

func withTime(kind message.Call, t float64, linked func(*peer.Peer, peer.Time) error, callback message.Callback) timeService {
	return timeService{
		kind:     kind,
		argument: at(t),
		linked:   func(p *peer.Peer) error { return linked(p, peer.Float(t)) },
		callback: callback,
	}
}

// outcomeAtClient calls the service through the protocol, and returns "success" or the name of its exception.
func (s timeService) outcomeAtClient(f *federate) string {
	kind, response := f.exchange(request(s.kind, s.argument))
	if kind == message.Exception {
		return response.field(1).data
	}
	return "success"
}

// outcomeAtPeer is outcomeAtClient for a linked peer.
func (s timeService) outcomeAtPeer(p *peer.Peer) string {
	err := s.linked(p)
	if err != nil {
		return peer.ExceptionName(err)
	}
	return "success"
}

func TestStrictTimeRefusesAsALinkedPeerDoes(t *testing.T) {
	var (
		regulate  = withTime(message.EnableTimeRegulation, 1, (*peer.Peer).EnableTimeRegulation, message.TimeRegulationEnabled)
		constrain = timeService{message.EnableTimeConstrained, absent, (*peer.Peer).EnableTimeConstrained,
			message.TimeConstrainedEnabled}
		advance   = withTime(message.TimeAdvanceRequest, 5, (*peer.Peer).TimeAdvanceRequest, message.TimeAdvanceGrant)
		available = withTime(message.TimeAdvanceRequestAvailable, 6, (*peer.Peer).TimeAdvanceRequestAvailable,
			message.TimeAdvanceGrant)
		next     = withTime(message.NextMessageRequest, 7, (*peer.Peer).NextMessageRequest, message.TimeAdvanceGrant)
		nextOpen = withTime(message.NextMessageRequestAvailable, 8, (*peer.Peer).NextMessageRequestAvailable,
			message.TimeAdvanceGrant)
		flush = withTime(message.FlushQueueRequest, 9, (*peer.Peer).FlushQueueRequest, message.FlushQueueGrant)
	)
	// Those that can succeed and change the state come last.
	services := []timeService{
		advance, available, next, nextOpen, flush,
		withTime(message.TimeAdvanceRequest, -1, (*peer.Peer).TimeAdvanceRequest, 0),
		withTime(message.ModifyLookahead, 2, (*peer.Peer).ModifyLookahead, 0),
		{message.QueryLookahead, absent, func(p *peer.Peer) error { _, err := p.QueryLookahead(); return err }, 0},
		{message.QueryGALT, absent, func(p *peer.Peer) error { _, err := p.QueryGALT(); return err }, 0},
		{message.Retract, absent, func(p *peer.Peer) error { return p.Retract(peer.RetractionHandle{}) }, 0},
		{message.EnableAsynchronousDelivery, absent, (*peer.Peer).EnableAsynchronousDelivery, 0},
		regulate, constrain,
		{message.DisableTimeRegulation, absent, (*peer.Peer).DisableTimeRegulation, 0},
		{message.DisableTimeConstrained, absent, (*peer.Peer).DisableTimeConstrained, 0},
		regulate, constrain, advance,
	}
	type some = []timeService
	for name, state := range map[string]struct{ evoked, unevoked some }{
		"regulation":             {nil, some{regulate}},
		"constraint":             {nil, some{constrain}},
		"both":                   {nil, some{constrain, regulate}},
		"regulation, once bound": {some{constrain}, some{regulate}},
		"constraint, regulating": {some{regulate}, some{constrain}},
		"advance":                {nil, some{advance}},
		"available, regulating":  {some{regulate}, some{available}},
		"next, constrained":      {some{constrain}, some{next}},
		"next available, both":   {some{regulate, constrain}, some{nextOpen}},
		"flush, both":            {some{regulate, constrain, advance}, some{flush}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, fedpro.Config{}, shortAnswerTimeout).strict().create().join("f")
			p := linked(t)
			both := func(s timeService) {
				t.Helper()
				got := s.outcomeAtClient(f)
				want := s.outcomeAtPeer(p)
				if got != want {
					t.Errorf("call %d: %s, where a linked peer gives %s", s.kind, got, want)
				}
			}
			for _, s := range state.evoked {
				both(s)
				f.evokes(s.callback)
				if err := p.Evoke(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
			for _, s := range state.unevoked {
				both(s)
				f.next(s.callback)
			}
			for _, s := range services {
				both(s)
			}
		})
	}
}

// linked returns an evoked Go federate, alone in its federation.
func linked(t *testing.T) *peer.Peer {
	module, err := omt.Read("things.xml", []byte(thingsXML))
	if err != nil {
		t.Fatal(err)
	}
	federation := peer.Federation{Name: "federation", Modules: []*omt.Module{module}}
	p, err := peer.Join(t.Context(), federation, "p", peer.Config{Settings: settings(t), Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func TestStrictTimeEndsARequestAtItsAnswer(t *testing.T) {
	f := serve(t, fedpro.Config{}, shortAnswerTimeout).strict().create().join("f")
	f.call(message.EnableTimeRegulation, at(1))
	f.next(message.TimeRegulationEnabled)
	f.raises("TimeRegulationIsNotEnabled", message.ModifyLookahead, at(7))
	f.raises("TimeRegulationIsNotEnabled", message.DisableTimeRegulation)
	f.answer(f.taken, succeeded)
	f.returns(at(1), message.QueryLookahead)

	f.call(message.ListFederationExecutions)
	f.next(message.ReportFederationExecutions)
	earlier := f.taken
	grant := f.granted(1)
	f.answer(earlier, succeeded)
	f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(9))
	f.answer(grant, failed)

	f.granted(2) // whose handler throws
	f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(9))
	f.call(message.ListFederationExecutions)
	f.evokes(message.ReportFederationExecutions)
	f.granted(3)
}

// The second request comes before, while or after the peer ends the first.
func TestStrictTimeLeavesNoGap(t *testing.T) {
	f := serve(t, fedpro.Config{}, func(s *fedpro.Server) { s.SetAnswerTimeout(0) }).strict().create().join("f")
	for now := 1.0; now <= 2000 && !t.Failed(); now++ {
		f.call(message.TimeAdvanceRequest, at(now))
		f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(now))
		f.evokes(message.TimeAdvanceGrant)
	}
}

func TestStrictTimeLetsACallOvertakeItsAnswer(t *testing.T) {
	r := serve(t, fedpro.Config{}, func(s *fedpro.Server) { s.SetAnswerTimeout(time.Minute) })
	f := r.strict().create().join("f")
	grant := f.granted(1)
	f.write(f.appendCall(nil, request(message.TimeAdvanceRequest, at(2))))
	call := f.sent
	f.answer(grant, succeeded)
	if n, response := f.responseTo(call); n == message.Exception {
		t.Fatal(response)
	}
	f.hears(message.TimeAdvanceGrant, at(2))
}

func TestStrictTimeAcrossAResume(t *testing.T) {
	r := serve(t, fedpro.Config{}, shortAnswerTimeout)
	f := r.strict().create().join("f")
	f.call(message.TimeAdvanceRequest, at(1))
	before := f.received
	f.next(message.TimeAdvanceGrant)
	f.received = before
	f.callbacks = nil // as if the grant was lost with the socket
	r.resume(f)
	f.hears(message.TimeAdvanceGrant, at(1))
	f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(2))
	r.resume(f)
	f.answer(f.taken, succeeded)
	f.granted(2)
}

func TestStrictTimeAcrossAResignation(t *testing.T) {
	r := serve(t, fedpro.Config{}, shortAnswerTimeout)
	a := r.connected().create().join("a")
	f := r.strict().join("f")
	stale := f.granted(1)
	f.call(message.ResignFederationExecution, leaveCleanly)
	f.raises("FederateNotExecutionMember", message.TimeAdvanceRequest, at(2))
	f = f.join("f")
	f.granted(1)
	f.answer(stale, succeeded)
	f.raises("FederateAlreadyExecutionMember", message.JoinFederationExecution, text("type"), federation)
	f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(2))

	meet(a, f)
	dismiss(a, f)
	f.next(message.FederateResigned)
	f.raises("FederateNotExecutionMember", message.TimeAdvanceRequest, at(2))
	f.join("f").granted(1)
}

func TestStrictTimeAcrossARestore(t *testing.T) {
	r := serve(t, fedpro.Config{}, shortAnswerTimeout)
	a := r.connected().create().join("a")
	f := r.strict().join("f")
	timed(a, f)
	f.answer(f.taken, succeeded)
	all := func(hear message.Callback, calls ...message.Call) {
		t.Helper()
		for _, each := range []*federate{a, f} {
			each.evokes(hear)
			for _, call := range calls {
				each.call(call)
			}
		}
	}
	saveAs := func(label string) {
		t.Helper()
		a.call(message.RequestFederationSave, text(label))
		all(message.InitiateFederateSave, message.FederateSaveBegun)
		f.raises("SaveInProgress", message.TimeAdvanceRequest, at(9))
		a.call(message.FederateSaveComplete)
		f.call(message.FederateSaveComplete)
		all(message.FederationSaved)
	}
	restore := func(label string) {
		t.Helper()
		a.call(message.RequestFederationRestore, text(label))
		all(message.FederationRestoreBegun)
		f.raises("RestoreInProgress", message.TimeAdvanceRequest, at(9))
		all(message.InitiateFederateRestore, message.FederateRestoreComplete)
		all(message.FederationRestored)
	}
	saveAs("idle")
	f.call(message.TimeAdvanceRequest, at(5)) // which a holds back
	saveAs("advancing")

	restore("idle")
	f.answer(f.granted(0.5), succeeded)

	restore("advancing")
	a.granted(10)
	f.hears(message.TimeAdvanceGrant, at(5))
	f.raises("InTimeAdvancingState", message.TimeAdvanceRequest, at(6))
	f.answer(f.taken, succeeded)
	f.granted(6)
}
