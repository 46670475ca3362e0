package peer_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt/encoding"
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
	isStandard := slices.ContainsFunc(standardMethods(), func(service servicetable.Service) bool { return service.GoName() == method })
	return slices.Contains(standFor, method) || isStandard && !slices.Contains(unheard, method)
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
			arguments := []reflect.Value{reflect.ValueOf(a.Peer)}
			want := 0
			for i := 1; i < method.Type.NumIn(); i++ {
				switch kind := method.Type.In(i); {
				case kind.Name() == "Context":
					arguments = append(arguments, reflect.ValueOf(ctx))
				case kind.Kind() == reflect.Bool:
					arguments = append(arguments, reflect.ValueOf(true))
					want++
				case kind.Kind() == reflect.Slice && strings.HasSuffix(kind.Elem().Name(), "Option"):
				case kind.Kind() == reflect.Slice:
					arguments = append(arguments, reflect.MakeSlice(kind, 0, 0))
					want++
				default:
					arguments = append(arguments, reflect.Zero(kind))
					want++
				}
			}
			if len(arguments) == method.Type.NumIn() && method.Type.IsVariadic() {
				method.Func.CallSlice(arguments)
			} else {
				method.Func.Call(arguments)
			}
			reports := m.takeReports()
			if len(reports) == 0 {
				t.Errorf("%s is not reported", method.Name)
			} else if got := must(encoding.VariableArray(encoding.UnicodeString).Decode(reports[0].values["HLAsuppliedArguments"])); len(got) < want {
				t.Errorf("%s has %d arguments, and its report %q", method.Name, want, got)
			}
		})
	}
}
