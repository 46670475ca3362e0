package peer_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/servicetable"
)

// mustBeReported reports whether a method is a service of the standard, or stands for one, that a manager hears of.
func mustBeReported(method string) bool {
	standFor := []string{
		"AdvanceTo", "AdvanceToNextMessage", "Constrain", "MoveRegion", "NewRegion", "NewSpaceRegion", "Regulate", "ReserveNames",
		"Synchronize",
	}
	unheard := []string{"Disconnect", "EvokeCallback", "EvokeMultipleCallbacks", "SetSendServiceReportsToFileSwitch"}
	isStandard := slices.ContainsFunc(standardMethods(), func(service servicetable.Service) bool {
		return service.GoName() == method
	})
	return slices.Contains(standFor, method) || isStandard && !slices.Contains(unheard, method)
}

// blankArguments returns arguments for a method that stand for nothing, and how many of them a report must have.
func blankArguments(ctx context.Context, p *peer.Peer, method reflect.Method) (arguments []reflect.Value, reported int) {
	arguments = []reflect.Value{reflect.ValueOf(p)}
	for i := 1; i < method.Type.NumIn(); i++ {
		parameter := method.Type.In(i)
		isSlice := parameter.Kind() == reflect.Slice
		switch {
		case parameter.Name() == "Context":
			arguments = append(arguments, reflect.ValueOf(ctx))
		case parameter.Kind() == reflect.Bool:
			arguments = append(arguments, reflect.ValueOf(true))
			reported++
		case isSlice && strings.HasSuffix(parameter.Elem().Name(), "Option"):
			// Options are left out.
		case isSlice:
			arguments = append(arguments, reflect.MakeSlice(parameter, 0, 0))
			reported++
		default:
			arguments = append(arguments, reflect.Zero(parameter))
			reported++
		}
	}
	return arguments, reported
}

// Every method that is reported, called with values that stand for nothing, has at least its arguments in the report.
func TestEveryServiceReportHasItsArguments(t *testing.T) {
	for method := range reflect.TypeFor[*peer.Peer]().Methods() {
		if !mustBeReported(method.Name) {
			continue
		}
		simulate(t, 1, lan, func(r *rig) {
			a := r.join("a", savingIn(t.TempDir()), func(c *peer.Config) { c.Callbacks = peer.Callbacks{} })
			m := r.joinManager("m")
			r.quiesce()

			r.ok(a.SetServiceReportingSwitch(true))
			m.takeReports()

			ctx, cancel := r.WithTimeout(r.ctx, quietTime)
			defer cancel()
			arguments, want := blankArguments(ctx, a.Peer, method)
			if len(arguments) == method.Type.NumIn() && method.Type.IsVariadic() {
				method.Func.CallSlice(arguments)
			} else {
				method.Func.Call(arguments)
			}

			reports := m.takeReports()
			if len(reports) == 0 {
				t.Errorf("%s is not reported", method.Name)
				return
			}
			got := must(momTexts.Decode(reports[0].values["HLAsuppliedArguments"]))
			if len(got) < want {
				t.Errorf("%s has %d arguments, and its report %q", method.Name, want, got)
			}
		})
	}
}
