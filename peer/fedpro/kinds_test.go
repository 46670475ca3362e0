package fedpro_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

// TestEveryKind makes each call succeed and checks each callback, over a socket.
func TestEveryKind(t *testing.T) {
	t.Parallel()
	scenes := map[string]func(*rig){
		"executions": executions, "synchronization": synchronization, "saves": saves, "restores": restores,
		"declarations": declarations, "directed": directed, "objects": objects, "transportation": transportation,
		"ownership": ownership, "time": logicalTime, "regions": regions, "support": support, "switches": switches,
		"leaving": leaving,
	}
	var all seen
	ran := 0
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			ran++
			t.Parallel()
			r := serve(t, fedpro.Config{})
			r.seen = &all
			scene(r)
		})
	}
	t.Cleanup(func() {
		if t.Failed() || ran < len(scenes) {
			return
		}
		for kind := m.Connect; kind <= m.LastCall; kind++ {
			if _, found := all.calls.Load(kind); !found {
				t.Errorf("call %d never succeeded", kind)
			}
		}
		for kind := m.ConnectionLost; kind <= m.LastCallback; kind++ {
			if _, found := all.callbacks.Load(kind); !found {
				t.Errorf("callback %d was never checked", kind)
			}
		}
	})
}

func executions(r *rig) {
	c := r.client()
	c.raises("NotConnected", m.ListFederationExecutions)
	configuration := record(text("name"), text("address"), text("a=b"))
	credentials := record(text("HLAnoCredentials"))
	c.call(m.ConnectWithCredentials, credentials)
	c.raises("AlreadyConnected", m.Connect)
	c.call(m.Disconnect)
	c.call(m.ConnectWithConfiguration, configuration)
	c.call(m.Disconnect)
	c.call(m.ConnectWithConfigurationAndCredentials, configuration, credentials)

	floats := text("HLAfloat64Time")
	integers := text("HLAinteger64Time")
	mim := file("mim.xml", `<objectModel><objects><objectClass><name>HLAobjectRoot</name>
		<objectClass><name>Extra</name></objectClass></objectClass></objects></objectModel>`)
	for kind, create := range map[m.Call]struct {
		args     []value
		timeType value
	}{
		m.CreateFederationExecution:                   {[]value{federation, things}, floats},
		m.CreateFederationExecutionWithTime:           {[]value{federation, things, integers}, integers},
		m.CreateFederationExecutionWithModules:        {[]value{federation, set(things)}, floats},
		m.CreateFederationExecutionWithModulesAndTime: {[]value{federation, set(things), integers}, integers},
		m.CreateFederationExecutionWithMIM:            {[]value{federation, set(things), mim}, floats},
		m.CreateFederationExecutionWithMIMAndTime:     {[]value{federation, set(things), mim, integers}, integers},
	} {
		c.call(kind, create.args...)
		if got := c.call(m.JoinFederationExecution, text("type"), federation).field(2); got != create.timeType {
			r.Errorf("call %d made an execution with %v", kind, got)
		}
		c.call(m.GetObjectClassHandle, text("Thing"))
		if kind >= m.CreateFederationExecutionWithMIM {
			c.call(m.GetObjectClassHandle, text("Extra"))
		}
		c.call(m.ResignFederationExecution, leaveCleanly)
		c.call(m.DestroyFederationExecution, federation)
	}

	c.create().raises("FederationExecutionAlreadyExists", m.CreateFederationExecution, federation, things)
	c.call(m.JoinFederationExecutionWithModules, text("type"), federation, set(mim))
	c.call(m.GetObjectClassHandle, text("Extra"))
	c.raises("FederateIsExecutionMember", m.Disconnect)
	c.raises("InvalidResignAction", m.ResignFederationExecution, number(6))
	c.call(m.ResignFederationExecution, leaveCleanly)
	c.call(m.JoinFederationExecutionWithNameAndModules, text("name"), text("type"), federation, set(things))
	c.call(m.ListFederationExecutions)
	c.hears(m.ReportFederationExecutions, set(record(federation, floats)))
	c.call(m.ListFederationExecutionMembers, federation)
	c.hears(m.ReportFederationExecutionMembers, federation, set(record(text("name"), text("type"))))
	c.call(m.ListFederationExecutionMembers, text("other"))
	c.hears(m.ReportFederationExecutionDoesNotExist, text("other"))
}

// dismiss has a resign b through the MOM.
func dismiss(a, b *federate) {
	order := a.call(m.GetInteractionClassHandle, text("HLAmanager.HLAfederate.HLAservice.HLAresignFederationExecution"))
	a.call(m.PublishInteractionClass, order)
	a.call(m.SendInteraction, order, set(
		record(a.call(m.GetParameterHandle, order, text("HLAfederate")), text("\x00\x00\x00\x04"+b.self.field(1).data)),
		record(a.call(m.GetParameterHandle, order, text("HLAresignAction")), text("\x00\x00\x00\x05"))))
}

func leaving(r *rig) {
	a, b := r.pair()
	dismiss(a, b)
	b.next(m.FederateResigned)
	b.raises("FederateNotExecutionMember", m.QueryLogicalTime)
	r.stop()
	a.hears(m.ConnectionLost, text("the server is stopping"))
}

func synchronization(r *rig) {
	a, b := r.pair()
	meet(a, b)
	label := text("label")
	a.call(m.RegisterFederationSynchronizationPointWithSet, label, tag, set(b.self))
	b.hears(m.AnnounceSynchronizationPoint, label, tag)
	a.call(m.RegisterFederationSynchronizationPoint, label, tag)
	a.hears(m.SynchronizationPointRegistrationFailed, label, number(0))
	a.raises("SynchronizationPointLabelNotAnnounced", m.SynchronizationPointAchieved, label, yes)
	b.call(m.SynchronizationPointAchieved, label, no)
	b.hears(m.FederationSynchronized, label, set(b.self))
}

func save(f *federate, label value) {
	f.call(m.RequestFederationSave, label)
	f.hears(m.InitiateFederateSave, label)
	f.call(m.FederateSaveBegun)
}

func saves(r *rig) {
	f := r.connected().create().join("f")
	label := text("label")
	save(f, label)
	f.call(m.QueryFederationSaveStatus)
	f.hears(m.FederationSaveStatusResponse, set(record(f.self, number(2))))
	f.call(m.FederateSaveNotComplete)
	f.hears(m.FederationNotSaved, number(1))
	save(f, label)
	f.call(m.AbortFederationSave)
	f.hears(m.FederationNotSaved, number(5))

	f.call(m.EnableTimeRegulation, at(1))
	f.hears(m.TimeRegulationEnabled, at(0))
	f.call(m.EnableTimeConstrained)
	f.hears(m.TimeConstrainedEnabled, at(0))
	f.call(m.RequestFederationSaveWithTime, label, at(3))
	f.call(m.TimeAdvanceRequest, at(4))
	f.hears(m.InitiateFederateSaveWithTime, label, at(3))
}

func restores(r *rig) {
	f := r.connected().create().join("f")
	label := text("label")
	f.call(m.RequestFederationRestore, label)
	f.hears(m.RequestFederationRestoreFailed, label)
	save(f, label)
	f.call(m.FederateSaveComplete)
	f.hears(m.FederationSaved)
	restore := func(answer m.Call) {
		f.call(m.RequestFederationRestore, label)
		f.hears(m.RequestFederationRestoreSucceeded, label)
		f.hears(m.FederationRestoreBegun)
		f.hears(m.InitiateFederateRestore, label, text("f"), f.self)
		f.call(m.QueryFederationRestoreStatus)
		f.hears(m.FederationRestoreStatusResponse, set(record(f.self, f.self, number(4))))
		f.call(answer)
	}
	restore(m.FederateRestoreNotComplete)
	f.hears(m.FederationNotRestored, number(1))
	restore(m.AbortFederationRestore)
	f.hears(m.FederationNotRestored, number(4))
	restore(m.FederateRestoreComplete)
	f.hears(m.FederationRestored)
}

func ownership(r *rig) {
	a, b := r.pair()
	object := share(a, b)
	sizes := a.sizes
	a.call(m.SubscribeObjectClassAttributes, a.thing, sizes)
	b.call(m.PublishObjectClassAttributes, b.thing, sizes)
	a.returns(yes, m.IsAttributeOwnedByFederate, object, a.size)
	b.call(m.QueryAttributeOwnership, object, sizes)
	b.hears(m.InformAttributeOwnership, object, sizes, a.self)
	b.call(m.AttributeOwnershipAcquisitionIfAvailable, object, sizes, tag)
	b.hears(m.AttributeOwnershipUnavailable, object, sizes, tag)

	ask := func(asker, owner *federate) {
		r.Helper()
		asker.call(m.AttributeOwnershipAcquisition, object, sizes, text("please"))
		owner.hears(m.RequestAttributeOwnershipRelease, object, sizes, text("please"))
	}
	ask(b, a)
	a.call(m.AttributeOwnershipReleaseDenied, object, sizes, text("no"))
	b.hears(m.AttributeOwnershipUnavailable, object, sizes, text("no"))
	ask(b, a)
	b.call(m.CancelAttributeOwnershipAcquisition, object, sizes)
	b.hears(m.ConfirmAttributeOwnershipAcquisitionCancellation, object, sizes)
	ask(b, a)
	a.returns(sizes, m.AttributeOwnershipDivestitureIfWanted, object, sizes, text("yes"))
	b.hears(m.AttributeOwnershipAcquisitionNotification, object, sizes, text("yes"))

	b.call(m.NegotiatedAttributeOwnershipDivestiture, object, sizes, text("offer"))
	a.hears(m.RequestAttributeOwnershipAssumption, object, sizes, text("offer"))
	b.call(m.CancelNegotiatedAttributeOwnershipDivestiture, object, sizes)
	b.call(m.NegotiatedAttributeOwnershipDivestiture, object, sizes, text("offer"))
	a.call(m.AttributeOwnershipAcquisition, object, sizes, text("please"))
	b.hears(m.RequestDivestitureConfirmation, object, sizes, text("please"))
	b.call(m.ConfirmDivestiture, object, sizes, text("done"))
	a.hears(m.AttributeOwnershipAcquisitionNotification, object, sizes, text("done"))

	a.call(m.UnconditionalAttributeOwnershipDivestiture, object, sizes, tag)
	a.call(m.QueryAttributeOwnership, object, sizes)
	a.hears(m.AttributeIsNotOwned, object, sizes)

	class := b.call(m.GetObjectClassHandle, text("HLAmanager.HLAfederation"))
	names := set(b.call(m.GetAttributeHandle, class, text("HLAfederationName")))
	b.call(m.SubscribeObjectClassAttributes, class, names)
	managed := b.next(m.DiscoverObjectInstance).field(1)
	b.call(m.QueryAttributeOwnership, managed, names)
	b.hears(m.AttributeIsOwnedByRTI, managed, names)
}

// timed makes a regulate with a lookahead of 1, and constrains b.
func timed(a, b *federate) {
	a.Helper()
	a.call(m.EnableTimeRegulation, at(1))
	a.hears(m.TimeRegulationEnabled, at(0))
	b.call(m.EnableTimeConstrained)
	b.hears(m.TimeConstrainedEnabled, at(0))
}

func logicalTime(r *rig) {
	a, b := r.pair()
	b.call(m.SubscribeInteractionClass, b.poke)
	a.call(m.PublishInteractionClass, a.poke)
	object := share(a, b)
	b.returns(record(no), m.QueryGALT)
	timed(a, b)
	a.call(m.ModifyLookahead, at(2))
	a.returns(at(2), m.QueryLookahead)
	a.raises("InvalidLogicalTime", m.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(1))
	a.raises("InvalidLogicalTime", m.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, record(text("short")))
	update := a.call(m.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(3)).field(2)
	poke := a.call(m.SendInteractionWithTime, a.poke, a.forced("y"), tag, at(4)).field(2)
	late := a.call(m.SendInteractionWithTime, a.poke, a.forced("z"), tag, at(50)).field(2)
	if update.field(1).data[4:8] == poke.field(1).data[4:8] {
		r.Errorf("some clients cannot tell %v from %v", update, poke)
	}
	a.call(m.TimeAdvanceRequest, at(10))
	a.hears(m.TimeAdvanceGrant, at(10))
	meet(a, b)
	b.returns(record(yes, at(12)), m.QueryGALT)
	b.returns(record(yes, at(3)), m.QueryLITS)

	b.call(m.NextMessageRequest, at(9))
	b.hears(m.ReflectAttributeValuesWithTime, object, a.sized("x"), tag, reliable, a.self, absent, at(3), timestampOrder, timestampOrder, update)
	b.hears(m.TimeAdvanceGrant, at(3))
	b.call(m.NextMessageRequestAvailable, at(9))
	b.hears(m.ReceiveInteractionWithTime, a.poke, a.forced("y"), tag, reliable, a.self, absent, at(4), timestampOrder, timestampOrder, poke)
	b.hears(m.TimeAdvanceGrant, at(4))
	b.call(m.TimeAdvanceRequestAvailable, at(12))
	b.hears(m.TimeAdvanceGrant, at(12))
	b.returns(at(12), m.QueryLogicalTime)
	b.call(m.FlushQueueRequest, at(20))
	b.next(m.ReceiveInteractionWithTime)
	b.hears(m.FlushQueueGrant, at(12), at(20))
	b.call(m.EnableAsynchronousDelivery)
	a.call(m.Retract, late)
	b.hears(m.RequestRetraction, late)

	a.call(m.ChangeInteractionOrderType, a.poke, receiveOrder)
	a.returns(record(no), m.SendInteractionWithTime, a.poke, a.forced("y"), tag, at(60))
	b.hears(m.ReceiveInteractionWithTime, a.poke, a.forced("y"), tag, reliable, a.self, absent, at(60), receiveOrder, receiveOrder)
	a.call(m.ChangeAttributeOrderType, object, a.sizes, receiveOrder)
	a.returns(record(no), m.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(60))
	a.call(m.ChangeDefaultAttributeOrderType, a.thing, a.sizes, receiveOrder)
	a.returns(record(no), m.UpdateAttributeValuesWithTime, a.call(m.RegisterObjectInstance, a.thing), a.sized("x"), tag, at(60))
	b.call(m.DisableAsynchronousDelivery)
	b.call(m.DisableTimeConstrained)
	a.call(m.DisableTimeRegulation)
	a.raises("TimeRegulationIsNotEnabled", m.QueryLookahead)
	a.returns(record(no), m.DeleteObjectInstanceWithTime, object, tag, at(70))
	b.hears(m.RemoveObjectInstanceWithTime, object, tag, a.self, at(70), receiveOrder, receiveOrder)
}
