package peer_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/servicetable"
)

// These tests keep the table of services true to the API. The methods themselves are generated from it.

func TestEveryMethodAndCallbackHasARow(t *testing.T) {
	var methods []string
	for _, service := range servicetable.Services() {
		methods = append(methods, service.GoName())
	}
	for method := range reflect.TypeFor[*peer.Peer]().Methods() {
		if !slices.Contains(methods, method.Name) {
			t.Errorf("Peer.%s has no row", method.Name)
		}
	}

	// The compiler checks the rest: the MOM's generated callbacks set a field of the row's name and type.
	var callbacks []string
	for _, callback := range servicetable.Callbacks() {
		callbacks = append(callbacks, callback.GoName())
	}
	for field := range reflect.TypeFor[peer.Callbacks]().Fields() {
		if !slices.Contains(callbacks, field.Name) {
			t.Errorf("Callbacks.%s has no row", field.Name)
		}
	}
}

func TestTheTableHasEveryFieldOfItsStructs(t *testing.T) {
	for _, c := range []struct {
		row    *servicetable.Type
		actual reflect.Type
		// omitted are the fields that the standard has no argument for.
		omitted []string
	}{
		{row: servicetable.Federation, actual: reflect.TypeFor[peer.Federation]()},
		{row: servicetable.Federate, actual: reflect.TypeFor[peer.Federate]()},
		{row: servicetable.Discovery, actual: reflect.TypeFor[peer.Discovery]()},
		{row: servicetable.Reflection, actual: reflect.TypeFor[peer.Reflection](), omitted: []string{"Class", "Late"}},
		{row: servicetable.Interaction, actual: reflect.TypeFor[peer.Interaction](), omitted: []string{"Object", "Late"}},
		{row: servicetable.DirectedInteraction, actual: reflect.TypeFor[peer.Interaction](), omitted: []string{"Late"}},
		{row: servicetable.Removal, actual: reflect.TypeFor[peer.Removal](), omitted: []string{"Late"}},
	} {
		got := slices.Clone(c.omitted)
		for _, field := range c.row.Fields {
			got = append(got, field.Name)
		}
		var want []string
		for _, field := range reflect.VisibleFields(c.actual) {
			if field.IsExported() && !field.Anonymous {
				want = append(want, field.Name)
			}
		}

		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("the table gives %s the fields %v, and Go %v", c.row.Name, got, want)
		}
	}
}

// checkRefusals calls each standard service of a joined federate, and requires refusal of just those that are not allowed.
func (a *actor) checkRefusals(refusal error, allowed func(servicetable.Service) bool, except ...string) {
	a.rig.t.Helper()
	for _, service := range standardMethods() {
		if service.Needs > servicetable.Joined || slices.Contains(except, service.GoName()) {
			continue
		}
		err := a.callBlank(service.GoName())
		refused := peer.ExceptionName(err) == peer.ExceptionName(refusal)
		if refused == allowed(service) {
			a.rig.t.Errorf("%s gave the error %v, but the table says that it is allowed: %v",
				service.GoName(), err, allowed(service))
		}
	}
}

func TestTheTableSaysWhatASaveOrARestoreAllows(t *testing.T) {
	// These would end the save or the restore, or the federate's part in it.
	ofSaves := []string{"ResignFederationExecution", "AbortFederationSave", "FederateSaveComplete", "FederateSaveNotComplete"}
	ofRestores := []string{
		"ResignFederationExecution",
		"AbortFederationRestore",
		"FederateRestoreComplete",
		"FederateRestoreNotComplete",
	}
	simulate(t, 1, lan, func(r *rig) {
		a, b, _ := r.joinTwoSavers()
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.quiesce(a, b)

		a.checkRefusals(peer.ErrSaveInProgress, servicetable.Service.AllowedDuringSave, append(ofSaves, "FederateSaveBegun")...)
		r.quiesce(a, b)
		r.completeSave(a, b)

		r.ok(a.RequestFederationRestore("noon"))
		r.quiesce(a, b)
		a.checkRefusals(peer.ErrRestoreInProgress, servicetable.Service.AllowedDuringRestore, ofRestores...)
	})
}

// standardMethods returns the rows of the standard's services that are methods of a peer.
func standardMethods() []servicetable.Service {
	return slices.DeleteFunc(servicetable.Services(), func(service servicetable.Service) bool {
		_, isMethod := reflect.TypeFor[*peer.Peer]().MethodByName(service.GoName())
		return !isMethod || service.Editions == servicetable.MeshrtiOnly
	})
}

// Every order of the MOM that calls a service has a row, and takes only parameters that its class has.
func TestTheTableHasEveryOrderOfTheMOM(t *testing.T) {
	known := []string{"HLAresignFederationExecution"} // It is carried out by hand.
	for _, service := range servicetable.Services() {
		if service.Order.Class == "" {
			continue
		}
		known = append(known, service.Order.Class)
		class := must(omt.Standard().InteractionClass(service.Order.Class))
		takes := service.Arguments
		if service.Order.Takes != nil {
			takes = service.Order.Takes
		}
		for _, argument := range takes {
			_, err := class.Parameter(argument.Parameter)
			if argument.Fixed == "" && err != nil {
				t.Errorf("%s: %v", service.Name, err)
			}
		}
	}

	for _, class := range omt.Standard().InteractionClasses {
		isOrder := class.Parent != nil && class.Parent.Name == "HLAservice"
		if isOrder && !slices.Contains(known, class.Name) {
			t.Errorf("no row has the order %s", class.Name)
		}
	}
}

func TestACallThatASaveRefusesIsReportedWithItsArguments(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a", savingIn(t.TempDir()))
		m := r.joinManager("m")
		r.quiesce(a)

		r.ok(a.SetServiceReportingSwitch(true))
		r.ok(a.RequestFederationSave(r.ctx, "noon", peer.Time{}))
		r.quiesce(a)
		r.fails(a.PublishInteractionClass(event), peer.ErrSaveInProgress)
		r.ok(a.AbortFederationSave())
		r.quiesce(a)

		want := fmt.Sprintf("1 publishInteractionClass(%d)", event)
		got := m.invocations()
		if !slices.Contains(got, want) {
			t.Errorf("got %q, want %q among them", got, want)
		}
	})
}
