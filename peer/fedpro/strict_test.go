package fedpro_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

var (
	succeeded = member(1, record())
	failed    = member(2, record(text("FederateInternalError")))
)

// impatient spares the tests the wait before each refusal.
func impatient(s *fedpro.Server) { s.SetPatience(time.Millisecond) }

func additional(settings string) value { return record(absent, absent, text(settings)) }

func (r *rig) strict() *client {
	c := r.client()
	c.call(m.ConnectWithConfiguration, additional("strictTime=true"))
	return c
}

func (c *client) answer(callback frame.Number, outcome value) {
	c.sent = c.sent.Next()
	h := frame.Header{Number: c.sent, Session: c.id, LastReceived: c.received, Type: frame.CallbackResponse}
	c.write(frame.Append(nil, h, []byte(outcome.data), uint32(callback)))
}

// evokes takes a callback and answers it.
func (c *client) evokes(kind m.Callback) {
	c.Helper()
	c.next(kind)
	c.answer(c.taken, succeeded)
}

// granted makes an advance, and returns its grant without answering it.
func (f *federate) granted(to float64) frame.Number {
	f.Helper()
	f.call(m.TimeAdvanceRequest, at(to))
	f.hears(m.TimeAdvanceGrant, at(to))
	return f.taken
}

func TestStrictTimeSetting(t *testing.T) {
	r := serve(t, fedpro.Config{}, impatient)
	c := r.client()
	for _, bad := range []string{"strictTime=yes", "strictTime=", "a=b,strictTime"} {
		c.raises("ConnectionFailed: strictTime must be true or false", m.ConnectWithConfiguration, additional(bad))
		c.raises("NotConnected", m.QueryLogicalTime)
	}
	c.call(m.ConnectWithConfiguration, additional("API.version=IEEE 1516-2010\nstrictTime = true"))
	f := c.create().join("f")
	f.call(m.FlushQueueRequest, at(1))
	f.hears(m.TimeAdvanceGrant, at(1))
	f.raises("InTimeAdvancingState: strictTime", m.TimeAdvanceRequest, at(2))

	other := r.connected().join("other")
	other.granted(1)
	other.granted(2)

	f.call(m.ResignFederationExecution, leaveCleanly)
	f.call(m.Disconnect)
	f.call(m.ConnectWithConfiguration, additional("strictTime=false"))
	f = c.join("f")
	f.granted(1)
	f.granted(2)
}

// timeService is one call, both for a client and for a linked peer.
type timeService struct {
	kind     m.Call
	argument value
	linked   func(*peer.Peer) error
	callback m.Callback
}

func withTime(kind m.Call, t float64, linked func(*peer.Peer, peer.Time) error, callback m.Callback) timeService {
	return timeService{kind, at(t), func(p *peer.Peer) error { return linked(p, peer.Float(t)) }, callback}
}

func TestStrictTimeRefusesAsALinkedPeerDoes(t *testing.T) {
	var (
		regulate  = withTime(m.EnableTimeRegulation, 1, (*peer.Peer).EnableTimeRegulation, m.TimeRegulationEnabled)
		constrain = timeService{m.EnableTimeConstrained, absent, (*peer.Peer).EnableTimeConstrained, m.TimeConstrainedEnabled}
		advance   = withTime(m.TimeAdvanceRequest, 5, (*peer.Peer).TimeAdvanceRequest, m.TimeAdvanceGrant)
		available = withTime(m.TimeAdvanceRequestAvailable, 6, (*peer.Peer).TimeAdvanceRequestAvailable, m.TimeAdvanceGrant)
		next      = withTime(m.NextMessageRequest, 7, (*peer.Peer).NextMessageRequest, m.TimeAdvanceGrant)
		nextOpen  = withTime(m.NextMessageRequestAvailable, 8, (*peer.Peer).NextMessageRequestAvailable, m.TimeAdvanceGrant)
		flush     = withTime(m.FlushQueueRequest, 9, (*peer.Peer).FlushQueueRequest, m.FlushQueueGrant)
	)
	// Those that can succeed and change the state come last.
	services := []timeService{
		advance, available, next, nextOpen, flush,
		withTime(m.TimeAdvanceRequest, -1, (*peer.Peer).TimeAdvanceRequest, 0),
		withTime(m.ModifyLookahead, 2, (*peer.Peer).ModifyLookahead, 0),
		{m.QueryLookahead, absent, func(p *peer.Peer) error { _, err := p.QueryLookahead(); return err }, 0},
		{m.QueryGALT, absent, func(p *peer.Peer) error { _, err := p.QueryGALT(); return err }, 0},
		{m.Retract, absent, func(p *peer.Peer) error { return p.Retract(peer.RetractionHandle{}) }, 0},
		{m.EnableAsynchronousDelivery, absent, (*peer.Peer).EnableAsynchronousDelivery, 0},
		regulate, constrain,
		{m.DisableTimeRegulation, absent, (*peer.Peer).DisableTimeRegulation, 0},
		{m.DisableTimeConstrained, absent, (*peer.Peer).DisableTimeConstrained, 0},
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
			f := serve(t, fedpro.Config{}, impatient).strict().create().join("f")
			p := linked(t)
			both := func(s timeService) {
				t.Helper()
				got := "success"
				want := "success"
				if n, response := f.exchange(request(s.kind, s.argument)); n == m.Exception {
					got = response.field(1).data
				}
				if err := s.linked(p); err != nil {
					want = peer.ExceptionName(err)
				}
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
	f := serve(t, fedpro.Config{}, impatient).strict().create().join("f")
	f.call(m.EnableTimeRegulation, at(1))
	f.next(m.TimeRegulationEnabled)
	f.raises("TimeRegulationIsNotEnabled", m.ModifyLookahead, at(7))
	f.raises("TimeRegulationIsNotEnabled", m.DisableTimeRegulation)
	f.answer(f.taken, succeeded)
	f.returns(at(1), m.QueryLookahead)

	f.call(m.ListFederationExecutions)
	f.next(m.ReportFederationExecutions)
	earlier := f.taken
	grant := f.granted(1)
	f.answer(earlier, succeeded)
	f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(9))
	f.answer(grant, failed)

	f.granted(2) // whose handler throws
	f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(9))
	f.call(m.ListFederationExecutions)
	f.evokes(m.ReportFederationExecutions)
	f.granted(3)
}

// The second request comes before, while or after the peer ends the first.
func TestStrictTimeLeavesNoGap(t *testing.T) {
	f := serve(t, fedpro.Config{}, func(s *fedpro.Server) { s.SetPatience(0) }).strict().create().join("f")
	for now := 1.0; now <= 2000 && !t.Failed(); now++ {
		f.call(m.TimeAdvanceRequest, at(now))
		f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(now))
		f.evokes(m.TimeAdvanceGrant)
	}
}

func TestStrictTimeLetsACallOvertakeItsAnswer(t *testing.T) {
	r := serve(t, fedpro.Config{}, func(s *fedpro.Server) { s.SetPatience(time.Minute) })
	f := r.strict().create().join("f")
	grant := f.granted(1)
	f.write(f.appendCall(nil, request(m.TimeAdvanceRequest, at(2))))
	call := f.sent
	f.answer(grant, succeeded)
	if n, response := f.responseTo(call); n == m.Exception {
		t.Fatal(response)
	}
	f.hears(m.TimeAdvanceGrant, at(2))
}

func TestStrictTimeAcrossAResume(t *testing.T) {
	r := serve(t, fedpro.Config{}, impatient)
	f := r.strict().create().join("f")
	f.call(m.TimeAdvanceRequest, at(1))
	before := f.received
	f.next(m.TimeAdvanceGrant)
	f.received = before
	f.callbacks = nil // as if the grant was lost with the socket
	r.resume(f)
	f.hears(m.TimeAdvanceGrant, at(1))
	f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(2))
	r.resume(f)
	f.answer(f.taken, succeeded)
	f.granted(2)
}

func TestStrictTimeAcrossAResignation(t *testing.T) {
	r := serve(t, fedpro.Config{}, impatient)
	a := r.connected().create().join("a")
	f := r.strict().join("f")
	stale := f.granted(1)
	f.call(m.ResignFederationExecution, leaveCleanly)
	f.raises("FederateNotExecutionMember", m.TimeAdvanceRequest, at(2))
	f = f.join("f")
	f.granted(1)
	f.answer(stale, succeeded)
	f.raises("FederateAlreadyExecutionMember", m.JoinFederationExecution, text("type"), federation)
	f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(2))

	meet(a, f)
	dismiss(a, f)
	f.next(m.FederateResigned)
	f.raises("FederateNotExecutionMember", m.TimeAdvanceRequest, at(2))
	f.join("f").granted(1)
}

func TestStrictTimeAcrossARestore(t *testing.T) {
	r := serve(t, fedpro.Config{}, impatient)
	a := r.connected().create().join("a")
	f := r.strict().join("f")
	timed(a, f)
	f.answer(f.taken, succeeded)
	all := func(hear m.Callback, calls ...m.Call) {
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
		a.call(m.RequestFederationSave, text(label))
		all(m.InitiateFederateSave, m.FederateSaveBegun)
		f.raises("SaveInProgress", m.TimeAdvanceRequest, at(9))
		a.call(m.FederateSaveComplete)
		f.call(m.FederateSaveComplete)
		all(m.FederationSaved)
	}
	restore := func(label string) {
		t.Helper()
		a.call(m.RequestFederationRestore, text(label))
		all(m.FederationRestoreBegun)
		f.raises("RestoreInProgress", m.TimeAdvanceRequest, at(9))
		all(m.InitiateFederateRestore, m.FederateRestoreComplete)
		all(m.FederationRestored)
	}
	saveAs("idle")
	f.call(m.TimeAdvanceRequest, at(5)) // which a holds back
	saveAs("advancing")

	restore("idle")
	f.answer(f.granted(0.5), succeeded)

	restore("advancing")
	a.granted(10)
	f.hears(m.TimeAdvanceGrant, at(5))
	f.raises("InTimeAdvancingState", m.TimeAdvanceRequest, at(6))
	f.answer(f.taken, succeeded)
	f.granted(6)
}
