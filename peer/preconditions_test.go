package peer_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// These lists follow the exceptions that the standard's API declares for each service.
var (
	needNoConnection = strings.Fields(`Disconnect EvokeCallback EvokeMultipleCallbacks EnableCallbacks DisableCallbacks`)
	needNoMembership = strings.Fields(`CreateFederationExecution DestroyFederationExecution ListFederationExecutions
		ListFederationExecutionMembers JoinFederationExecution`)
	// beyondSaves is what neither a save nor a restore refuses, or what a federate cannot call at any time.
	beyondSaves = slices.Concat(needNoMembership, strings.Fields(`Disconnect EvokeCallback EvokeMultipleCallbacks
		ResignFederationExecution AbortFederationSave AbortFederationRestore`))
	// The 2025 edition adds SaveInProgress to GetAutomaticResignDirective, but the 2010 one allows it.
	lookUps = strings.Fields(`GetAutomaticResignDirective GetFederateHandle GetFederateName GetObjectClassHandle GetObjectClassName
		GetKnownObjectClassHandle GetObjectInstanceHandle GetObjectInstanceName GetAttributeHandle GetAttributeName GetUpdateRateValue
		GetUpdateRateValueForAttribute GetInteractionClassHandle GetInteractionClassName GetParameterHandle GetParameterName GetOrderType
		GetOrderName GetTransportationTypeHandle GetTransportationTypeName GetAvailableDimensionsForClassAttribute
		GetAvailableDimensionsForObjectClass GetAvailableDimensionsForInteractionClass GetDimensionHandle GetDimensionName
		GetDimensionUpperBound NormalizeServiceGroup NormalizeFederateHandle NormalizeObjectClassHandle NormalizeInteractionClassHandle
		NormalizeObjectInstanceHandle`)
	ofSaving    = strings.Fields(`FederateSaveBegun FederateSaveComplete FederateSaveNotComplete QueryFederationSaveStatus`)
	ofRestoring = strings.Fields(`FederateRestoreComplete FederateRestoreNotComplete QueryFederationRestoreStatus`)
)

// callBlank calls a method with the world's name for each string, and zero for any other argument.
func (a *actor) callBlank(name string) error {
	method := reflect.ValueOf(a.Peer).MethodByName(name)
	var arguments []reflect.Value
	for parameter := range method.Type().Ins() {
		argument := reflect.New(parameter).Elem()
		switch v := argument.Addr().Interface().(type) {
		case *context.Context:
			*v = a.rig.ctx
		case *string:
			*v = world.Name
		case *peer.Federation:
			*v = world
		}
		arguments = append(arguments, argument)
	}

	call := method.Call
	if method.Type().IsVariadic() {
		call = method.CallSlice
	}
	results := call(arguments)
	err, _ := reflect.TypeAssert[error](results[len(results)-1])
	return err
}

// refusesEveryService requires one error from every standard service, but those excepted.
func (a *actor) refusesEveryService(want error, except ...[]string) {
	a.rig.t.Helper()
	for _, service := range standardMethods() {
		name := service.GoName()
		if slices.Contains(slices.Concat(except...), name) {
			continue
		}
		err := a.callBlank(name)
		if !errors.Is(err, want) {
			a.rig.t.Errorf("%s gave the error %v, want %v", name, err, want)
		}
	}
}

func (a *actor) stillLooksUp(refusal error) {
	a.rig.t.Helper()
	for _, name := range lookUps {
		err := a.callBlank(name)
		if errors.Is(err, refusal) {
			a.rig.t.Errorf("%s gave the error %v", name, err)
		}
	}
}

func TestEveryServiceNeedsAMemberAndAConnection(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.connect("a")
		b := r.join("b").declare()

		a.refusesEveryService(peer.ErrFederateNotExecutionMember, needNoConnection, needNoMembership)
		r.ok(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
		r.ok(a.ResignFederationExecution(r.ctx, peer.NoAction))
		a.refusesEveryService(peer.ErrFederateNotExecutionMember, needNoConnection, needNoMembership)
		r.ok(a.Disconnect())
		a.refusesEveryService(peer.ErrNotConnected, needNoConnection)
		b.expect()
	})
}

func TestASaveOrARestoreRefusesEveryOtherService(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		a.expect("InitiateFederateSave noon none")

		a.refusesEveryService(peer.ErrSaveInProgress, beyondSaves, lookUps, ofSaving)
		a.stillLooksUp(peer.ErrSaveInProgress)
		b.expect("InitiateFederateSave noon none")
		r.completeSave(a, b)

		r.ok(a.RequestFederationRestore("noon"))
		r.quiesce(a, b)
		a.refusesEveryService(peer.ErrRestoreInProgress, beyondSaves, lookUps, ofRestoring)
		a.stillLooksUp(peer.ErrRestoreInProgress)
		r.ok(a.FederateRestoreComplete())
		r.ok(b.FederateRestoreComplete())
		a.expect("FederationRestored")
		b.expect("FederationRestored")
	})
}
