package peer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

func TestServiceReportsCarryArguments(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		m := r.joinManager("m")
		r.quiesce(a)
		r.ok(a.SetServiceReportingSwitch(true))
		m.takeReports()
		reports := func(resultType string, results []string, supplied ...any) {
			r.t.Helper()
			all := m.takeReports()
			gives(r, 1)(len(all), nil)
			list := encoding.VariableArray(encoding.UnicodeString)
			values := all[0].values
			gives(r, fmt.Sprintln(supplied...))(strings.Join(must(list.Decode(values["HLAsuppliedArguments"])), " ")+"\n", nil)
			gives(r, true)(slices.Equal(must(list.Decode(values["HLAreturnedArguments"])), results), nil)
			result := string(must(must(momPlan.Layout("HLAargument")).ToJSON(values["HLAreturnedArgument"])))
			if strings.Count(result, `"`+resultType+`"`) != 2 { // as its type, and as its name
				r.t.Fatalf("the result is %s, want a %s", result, resultType)
			}
		}
		o := must(a.RegisterObjectInstance(r.ctx, thing, ""))
		reports("ObjectInstanceHandle", []string{fmt.Sprint(o)}, thing, "")
		h := a.update(o, position, strings.Repeat("A", 100), at(3), peer.Tag([]byte("B")))
		reports("MessageRetractionHandle", []string{fmt.Sprint(h)}, o, fmt.Sprintf("[{%d %s... (100 bytes)}]", position, strings.Repeat("41", 64)), "42", 3)
		r.fails(a.AttributeOwnershipAcquisition(o, attributeSet(label), []byte("C")), peer.ErrFederateOwnsAttributes)
		reports("Null", nil, o, attributeSet(label), "43")
		must(a.Model()) // no service, so its result is in no report
		r.ok(a.TimeAdvanceRequest(peer.Float(2)))
		reports("Null", nil, 2)
		must(a.GetFederateName(a.handle))
		reports("String", []string{"a"}, a.handle)
	})
}

func TestANilModuleIsRefused(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.connect("a")
		modules := append(slices.Clone(world.Modules), nil)
		r.fails(a.CreateFederationExecution(r.ctx, peer.Federation{Name: world.Name, Modules: modules}), peer.ErrErrorReadingFDD)
		r.fails(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{Modules: modules})), peer.ErrErrorReadingFDD)
	})
}
