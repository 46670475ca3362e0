package fedpro_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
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
		for kind := message.Connect; kind <= message.LastCall; kind++ {
			if _, found := all.calls.Load(kind); !found {
				t.Errorf("call %d never succeeded", kind)
			}
		}
		for kind := message.ConnectionLost; kind <= message.LastCallback; kind++ {
			if _, found := all.callbacks.Load(kind); !found {
				t.Errorf("callback %d was never checked", kind)
			}
		}
	})
}

func executions(r *rig) {
	c := r.client()
	c.raises("NotConnected", message.ListFederationExecutions)
	configuration := record(text("name"), text("address"), text("a=b"))
	credentials := record(text("HLAnoCredentials"))
	c.call(message.ConnectWithCredentials, credentials)
	c.raises("AlreadyConnected", message.Connect)
	c.call(message.Disconnect)
	c.call(message.ConnectWithConfiguration, configuration)
	c.call(message.Disconnect)
	c.call(message.ConnectWithConfigurationAndCredentials, configuration, credentials)

	floats := text("HLAfloat64Time")
	integers := text("HLAinteger64Time")
	mim := file("mim.xml", `<objectModel><objects><objectClass><name>HLAobjectRoot</name>
		<objectClass><name>Extra</name></objectClass></objectClass></objects></objectModel>`)
	for kind, create := range map[message.Call]struct {
		args     []value
		timeType value
	}{
		message.CreateFederationExecution:                   {[]value{federation, things}, floats},
		message.CreateFederationExecutionWithTime:           {[]value{federation, things, integers}, integers},
		message.CreateFederationExecutionWithModules:        {[]value{federation, set(things)}, floats},
		message.CreateFederationExecutionWithModulesAndTime: {[]value{federation, set(things), integers}, integers},
		message.CreateFederationExecutionWithMIM:            {[]value{federation, set(things), mim}, floats},
		message.CreateFederationExecutionWithMIMAndTime:     {[]value{federation, set(things), mim, integers}, integers},
	} {
		c.call(kind, create.args...)
		if got := c.call(message.JoinFederationExecution, text("type"), federation).field(2); got != create.timeType {
			r.Errorf("call %d made an execution with %v", kind, got)
		}
		c.call(message.GetObjectClassHandle, text("Thing"))
		if kind >= message.CreateFederationExecutionWithMIM {
			c.call(message.GetObjectClassHandle, text("Extra"))
		}
		c.call(message.ResignFederationExecution, leaveCleanly)
		c.call(message.DestroyFederationExecution, federation)
	}

	c.create().raises("FederationExecutionAlreadyExists", message.CreateFederationExecution, federation, things)
	c.call(message.JoinFederationExecutionWithModules, text("type"), federation, set(mim))
	c.call(message.GetObjectClassHandle, text("Extra"))
	c.raises("FederateIsExecutionMember", message.Disconnect)
	c.raises("InvalidResignAction", message.ResignFederationExecution, number(6))
	c.call(message.ResignFederationExecution, leaveCleanly)
	c.call(message.JoinFederationExecutionWithNameAndModules, text("name"), text("type"), federation, set(things))
	c.call(message.ListFederationExecutions)
	c.hears(message.ReportFederationExecutions, set(record(federation, floats)))
	c.call(message.ListFederationExecutionMembers, federation)
	c.hears(message.ReportFederationExecutionMembers, federation, set(record(text("name"), text("type"))))
	c.call(message.ListFederationExecutionMembers, text("other"))
	c.hears(message.ReportFederationExecutionDoesNotExist, text("other"))
}

// dismiss has a resign b through the MOM.
func dismiss(a, b *federate) {
	order := a.call(message.GetInteractionClassHandle, text("HLAmanager.HLAfederate.HLAservice.HLAresignFederationExecution"))
	a.call(message.PublishInteractionClass, order)
	a.call(message.SendInteraction, order, set(
		record(a.call(message.GetParameterHandle, order, text("HLAfederate")), text("\x00\x00\x00\x04"+b.self.field(1).data)),
		record(a.call(message.GetParameterHandle, order, text("HLAresignAction")), text("\x00\x00\x00\x05"))))
}

func leaving(r *rig) {
	a, b := r.pair()
	dismiss(a, b)
	b.next(message.FederateResigned)
	b.raises("FederateNotExecutionMember", message.QueryLogicalTime)
	r.stop()
	a.hears(message.ConnectionLost, text("the server is stopping"))
}

func synchronization(r *rig) {
	a, b := r.pair()
	meet(a, b)
	label := text("label")
	a.call(message.RegisterFederationSynchronizationPointWithSet, label, tag, set(b.self))
	b.hears(message.AnnounceSynchronizationPoint, label, tag)
	a.call(message.RegisterFederationSynchronizationPoint, label, tag)
	a.hears(message.SynchronizationPointRegistrationFailed, label, number(0))
	a.raises("SynchronizationPointLabelNotAnnounced", message.SynchronizationPointAchieved, label, yes)
	b.call(message.SynchronizationPointAchieved, label, no)
	b.hears(message.FederationSynchronized, label, set(b.self))
}

func save(f *federate, label value) {
	f.call(message.RequestFederationSave, label)
	f.hears(message.InitiateFederateSave, label)
	f.call(message.FederateSaveBegun)
}

func saves(r *rig) {
	f := r.connected().create().join("f")
	label := text("label")
	save(f, label)
	f.call(message.QueryFederationSaveStatus)
	f.hears(message.FederationSaveStatusResponse, set(record(f.self, number(2))))
	f.call(message.FederateSaveNotComplete)
	f.hears(message.FederationNotSaved, number(1))
	save(f, label)
	f.call(message.AbortFederationSave)
	f.hears(message.FederationNotSaved, number(5))

	f.call(message.EnableTimeRegulation, at(1))
	f.hears(message.TimeRegulationEnabled, at(0))
	f.call(message.EnableTimeConstrained)
	f.hears(message.TimeConstrainedEnabled, at(0))
	f.call(message.RequestFederationSaveWithTime, label, at(3))
	f.call(message.TimeAdvanceRequest, at(4))
	f.hears(message.InitiateFederateSaveWithTime, label, at(3))
}

func restores(r *rig) {
	f := r.connected().create().join("f")
	label := text("label")
	f.call(message.RequestFederationRestore, label)
	f.hears(message.RequestFederationRestoreFailed, label)
	save(f, label)
	f.call(message.FederateSaveComplete)
	f.hears(message.FederationSaved)
	restore := func(answer message.Call) {
		f.call(message.RequestFederationRestore, label)
		f.hears(message.RequestFederationRestoreSucceeded, label)
		f.hears(message.FederationRestoreBegun)
		f.hears(message.InitiateFederateRestore, label, text("f"), f.self)
		f.call(message.QueryFederationRestoreStatus)
		f.hears(message.FederationRestoreStatusResponse, set(record(f.self, f.self, number(4))))
		f.call(answer)
	}
	restore(message.FederateRestoreNotComplete)
	f.hears(message.FederationNotRestored, number(1))
	restore(message.AbortFederationRestore)
	f.hears(message.FederationNotRestored, number(4))
	restore(message.FederateRestoreComplete)
	f.hears(message.FederationRestored)
}

func ownership(r *rig) {
	a, b := r.pair()
	object := share(a, b)
	sizes := a.sizes
	a.call(message.SubscribeObjectClassAttributes, a.thing, sizes)
	b.call(message.PublishObjectClassAttributes, b.thing, sizes)
	a.returns(yes, message.IsAttributeOwnedByFederate, object, a.size)
	b.call(message.QueryAttributeOwnership, object, sizes)
	b.hears(message.InformAttributeOwnership, object, sizes, a.self)
	b.call(message.AttributeOwnershipAcquisitionIfAvailable, object, sizes, tag)
	b.hears(message.AttributeOwnershipUnavailable, object, sizes, tag)

	ask := func(asker, owner *federate) {
		r.Helper()
		asker.call(message.AttributeOwnershipAcquisition, object, sizes, text("please"))
		owner.hears(message.RequestAttributeOwnershipRelease, object, sizes, text("please"))
	}
	ask(b, a)
	a.call(message.AttributeOwnershipReleaseDenied, object, sizes, text("no"))
	b.hears(message.AttributeOwnershipUnavailable, object, sizes, text("no"))
	ask(b, a)
	b.call(message.CancelAttributeOwnershipAcquisition, object, sizes)
	b.hears(message.ConfirmAttributeOwnershipAcquisitionCancellation, object, sizes)
	ask(b, a)
	a.returns(sizes, message.AttributeOwnershipDivestitureIfWanted, object, sizes, text("yes"))
	b.hears(message.AttributeOwnershipAcquisitionNotification, object, sizes, text("yes"))

	b.call(message.NegotiatedAttributeOwnershipDivestiture, object, sizes, text("offer"))
	a.hears(message.RequestAttributeOwnershipAssumption, object, sizes, text("offer"))
	b.call(message.CancelNegotiatedAttributeOwnershipDivestiture, object, sizes)
	b.call(message.NegotiatedAttributeOwnershipDivestiture, object, sizes, text("offer"))
	a.call(message.AttributeOwnershipAcquisition, object, sizes, text("please"))
	b.hears(message.RequestDivestitureConfirmation, object, sizes, text("please"))
	b.call(message.ConfirmDivestiture, object, sizes, text("done"))
	a.hears(message.AttributeOwnershipAcquisitionNotification, object, sizes, text("done"))

	a.call(message.UnconditionalAttributeOwnershipDivestiture, object, sizes, tag)
	a.call(message.QueryAttributeOwnership, object, sizes)
	a.hears(message.AttributeIsNotOwned, object, sizes)

	class := b.call(message.GetObjectClassHandle, text("HLAmanager.HLAfederation"))
	names := set(b.call(message.GetAttributeHandle, class, text("HLAfederationName")))
	b.call(message.SubscribeObjectClassAttributes, class, names)
	managed := b.next(message.DiscoverObjectInstance).field(1)
	b.call(message.QueryAttributeOwnership, managed, names)
	b.hears(message.AttributeIsOwnedByRTI, managed, names)
}

// timed makes a regulate with a lookahead of 1, and constrains b.
func timed(a, b *federate) {
	a.Helper()
	a.call(message.EnableTimeRegulation, at(1))
	a.hears(message.TimeRegulationEnabled, at(0))
	b.call(message.EnableTimeConstrained)
	b.hears(message.TimeConstrainedEnabled, at(0))
}

func logicalTime(r *rig) {
	a, b := r.pair()
	b.call(message.SubscribeInteractionClass, b.poke)
	a.call(message.PublishInteractionClass, a.poke)
	object := share(a, b)
	b.returns(record(no), message.QueryGALT)
	timed(a, b)
	a.call(message.ModifyLookahead, at(2))
	a.returns(at(2), message.QueryLookahead)
	a.raises("InvalidLogicalTime", message.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(1))
	a.raises("InvalidLogicalTime", message.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, record(text("short")))
	update := a.call(message.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(3)).field(2)
	poke := a.call(message.SendInteractionWithTime, a.poke, a.forced("y"), tag, at(4)).field(2)
	late := a.call(message.SendInteractionWithTime, a.poke, a.forced("z"), tag, at(50)).field(2)
	if update.field(1).data[4:8] == poke.field(1).data[4:8] {
		r.Errorf("some clients cannot tell %v from %v", update, poke)
	}
	a.call(message.TimeAdvanceRequest, at(10))
	a.hears(message.TimeAdvanceGrant, at(10))
	meet(a, b)
	b.returns(record(yes, at(12)), message.QueryGALT)
	b.returns(record(yes, at(3)), message.QueryLITS)

	b.call(message.NextMessageRequest, at(9))
	b.hears(message.ReflectAttributeValuesWithTime, object, a.sized("x"), tag, reliable, a.self, absent, at(3),
		timestampOrder, timestampOrder, update)
	b.hears(message.TimeAdvanceGrant, at(3))
	b.call(message.NextMessageRequestAvailable, at(9))
	b.hears(message.ReceiveInteractionWithTime, a.poke, a.forced("y"), tag, reliable, a.self, absent, at(4),
		timestampOrder, timestampOrder, poke)
	b.hears(message.TimeAdvanceGrant, at(4))
	b.call(message.TimeAdvanceRequestAvailable, at(12))
	b.hears(message.TimeAdvanceGrant, at(12))
	b.returns(at(12), message.QueryLogicalTime)
	b.call(message.FlushQueueRequest, at(20))
	b.next(message.ReceiveInteractionWithTime)
	b.hears(message.FlushQueueGrant, at(12), at(20))
	b.call(message.EnableAsynchronousDelivery)
	a.call(message.Retract, late)
	b.hears(message.RequestRetraction, late)

	a.call(message.ChangeInteractionOrderType, a.poke, receiveOrder)
	a.returns(record(no), message.SendInteractionWithTime, a.poke, a.forced("y"), tag, at(60))
	b.hears(message.ReceiveInteractionWithTime, a.poke, a.forced("y"), tag, reliable, a.self, absent, at(60),
		receiveOrder, receiveOrder)
	a.call(message.ChangeAttributeOrderType, object, a.sizes, receiveOrder)
	a.returns(record(no), message.UpdateAttributeValuesWithTime, object, a.sized("x"), tag, at(60))
	a.call(message.ChangeDefaultAttributeOrderType, a.thing, a.sizes, receiveOrder)
	later := a.call(message.RegisterObjectInstance, a.thing)
	a.returns(record(no), message.UpdateAttributeValuesWithTime, later, a.sized("x"), tag, at(60))
	b.call(message.DisableAsynchronousDelivery)
	b.call(message.DisableTimeConstrained)
	a.call(message.DisableTimeRegulation)
	a.raises("TimeRegulationIsNotEnabled", message.QueryLookahead)
	a.returns(record(no), message.DeleteObjectInstanceWithTime, object, tag, at(70))
	b.hears(message.RemoveObjectInstanceWithTime, object, tag, a.self, at(70), receiveOrder, receiveOrder)
}
