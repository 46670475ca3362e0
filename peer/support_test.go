package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

func TestModelLookups(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		r.join("a")
		b := r.joinTo(peer.Federation{Name: "world"}, "b") // it has the model only from a

		gives(r, vehicle)(b.GetObjectClassHandle("Vehicle"))
		gives(r, "HLAobjectRoot.Thing.Vehicle")(b.GetObjectClassName(vehicle))
		gives(r, position)(b.GetAttributeHandle(vehicle, "Position"))
		gives(r, "Fuel")(b.GetAttributeName(vehicle, fuel))
		gives(r, blast)(b.GetInteractionClassHandle("Event.Blast"))
		gives(r, "HLAinteractionRoot.Note")(b.GetInteractionClassName(note))
		gives(r, eventText)(b.GetParameterHandle(blast, "Text"))
		gives(r, "Force")(b.GetParameterName(blast, force))
		gives(r, dimY)(b.GetDimensionHandle("Y"))
		gives(r, "X")(b.GetDimensionName(dimX))
		gives(r, uint64(1000))(b.GetDimensionUpperBound(dimX))
		gives(r, peer.TimeStamp)(b.GetOrderType("TimeStamp"))
		gives(r, "Receive")(b.GetOrderName(peer.Receive))
		gives(r, peer.BestEffort)(b.GetTransportationTypeHandle("HLAbestEffort"))
		gives(r, "HLAreliable")(b.GetTransportationTypeName(peer.Reliable))

		r.fails(errOf(b.GetObjectClassHandle("Ship")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetObjectClassName(999)), peer.ErrInvalidObjectClassHandle)
		r.fails(errOf(b.GetAttributeHandle(thing, "Fuel")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetAttributeName(thing, fuel)), peer.ErrAttributeNotDefined)
		r.fails(errOf(b.GetInteractionClassHandle("Ping")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetInteractionClassName(0)), peer.ErrInvalidInteractionClassHandle)
		r.fails(errOf(b.GetParameterHandle(event, "Force")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetParameterName(event, force)), peer.ErrInteractionParameterNotDefined)
		r.fails(errOf(b.GetDimensionHandle("Z")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetDimensionName(999)), peer.ErrInvalidDimensionHandle)
		r.fails(errOf(b.GetDimensionUpperBound(0)), peer.ErrInvalidDimensionHandle)
		r.fails(errOf(b.GetOrderType("Any")), peer.ErrInvalidOrderName)
		r.fails(errOf(b.GetOrderName(3)), peer.ErrInvalidOrderType)
		r.fails(errOf(b.GetTransportationTypeHandle("Post")), peer.ErrInvalidTransportationName)
		r.fails(errOf(b.GetTransportationTypeName(0)), peer.ErrInvalidTransportationType)
	})
}

func TestFederateAndObjectLookups(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a")
		b := r.join("b").declare()

		r.ok(a.PublishObjectClassAttributes(vehicle, justPosition))
		o := a.register(vehicle, "v")
		r.Sleep(quietTime)
		r.fails(errOf(b.GetObjectInstanceHandle("v")), peer.ErrObjectInstanceNotKnown)
		r.fails(errOf(b.GetObjectInstanceName(o)), peer.ErrObjectInstanceNotKnown)
		r.fails(errOf(b.GetKnownObjectClassHandle(o)), peer.ErrObjectInstanceNotKnown)
		b.expect("discover Thing v")
		gives(r, o)(b.GetObjectInstanceHandle("v"))
		gives(r, "v")(b.GetObjectInstanceName(o))
		gives(r, thing)(b.GetKnownObjectClassHandle(o))
		gives(r, a.handle)(b.GetFederateHandle("a"))
		gives(r, "a")(b.GetFederateName(a.handle))

		r.fails(errOf(b.GetFederateHandle("c")), peer.ErrNameNotFound)
		r.fails(errOf(b.GetFederateName(99)), peer.ErrInvalidFederateHandle)
	})
}

func TestEvokeAndDisableCallbacks(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		var b *actor
		a := r.join("a", savingIn(t.TempDir())).declare()
		b = r.join("b", savingIn(t.TempDir()), func(c *peer.Config) {
			log := c.Callbacks.ReceiveInteraction
			c.Callbacks.ReceiveInteraction = func(m peer.Interaction) {
				r.fails(errOf(b.EvokeCallback(r.ctx, 0)), peer.ErrCallNotAllowedFromWithinCallback)
				r.fails(errOf(b.EvokeMultipleCallbacks(r.ctx, 0, 0)), peer.ErrCallNotAllowedFromWithinCallback)
				r.fails(b.ResignFederationExecution(r.ctx, peer.NoAction), peer.ErrCallNotAllowedFromWithinCallback)
				r.fails(b.Disconnect(), peer.ErrCallNotAllowedFromWithinCallback)
				log(m)
			}
		}).declare()

		r.quiesce()
		for _, text := range []string{"1", "2", "3"} {
			a.send(text)
		}
		r.ok(b.DisableCallbacks())
		b.expect()

		r.ok(b.EnableCallbacks())
		gives(r, true)(b.EvokeCallback(r.ctx, time.Second))
		r.deeplyEqual(len(b.log), 1)
		gives(r, false)(b.EvokeMultipleCallbacks(r.ctx, time.Second, time.Minute))
		b.expect("receive Event Text=1", "receive Event Text=2", "receive Event Text=3")

		// A save reaches a federate by a callback, so it cannot leave the callbacks disabled.
		r.ok(b.DisableCallbacks())
		r.ok(b.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		b.expect()

		r.ok(b.EnableCallbacks())
		b.expect("InitiateFederateSave noon none")
		r.fails(b.DisableCallbacks(), peer.ErrSaveInProgress)
		r.fails(b.EnableCallbacks(), peer.ErrSaveInProgress)
		r.ok(b.AbortFederationSave())
		b.expectStarting("FederationNotSaved")
	})
}

func TestReportingSwitches(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a", savingIn(r.t.TempDir()))
		m := r.joinManager("m")
		outsider := r.connect("outsider")

		// reportsOfAFailedCall checks the classes of the reports that one causes.
		reportsOfAFailedCall := func(want ...momReport) {
			r.t.Helper()
			m.takeReports()
			r.fails(a.DisableTimeRegulation(), peer.ErrTimeRegulationIsNotEnabled)
			m.expectReports(m.takeReports(), want...)
		}

		for _, get := range []func(*actor) (bool, error){
			(*actor).GetExceptionReportingSwitch, (*actor).GetServiceReportingSwitch, (*actor).GetSendServiceReportsToFileSwitch,
		} {
			gives(r, false)(get(a))
			r.fails(errOf(get(outsider)), peer.ErrFederateNotExecutionMember)
		}

		r.fails(outsider.SetExceptionReportingSwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(outsider.SetSendServiceReportsToFileSwitch(true), peer.ErrFederateNotExecutionMember)
		r.fails(m.SetServiceReportingSwitch(true), peer.ErrReportServiceInvocationsAreSubscribed)
		reportsOfAFailedCall()

		r.ok(a.SetExceptionReportingSwitch(true))
		gives(r, true)(a.GetExceptionReportingSwitch())
		reportsOfAFailedCall(momReport{class: "HLAreportException"})
		r.ok(a.SetExceptionReportingSwitch(false))
		r.ok(a.SetServiceReportingSwitch(true))
		gives(r, true)(a.GetServiceReportingSwitch())

		reportsOfAFailedCall(momReport{class: "HLAreportServiceInvocation"})
		r.ok(a.SetSendServiceReportsToFileSwitch(true))
		gives(r, true)(a.GetSendServiceReportsToFileSwitch())

		reportsOfAFailedCall()
		r.ok(a.SetServiceReportingSwitch(false))
		r.ok(a.SetSendServiceReportsToFileSwitch(false))
		reportsOfAFailedCall()
	})
}
