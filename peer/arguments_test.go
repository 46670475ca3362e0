package peer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// expectInvocation checks the one service report that has come: its results, the type of the first, and its arguments.
func (m *manager) expectInvocation(resultType string, results []string, supplied ...any) {
	r := m.rig
	r.t.Helper()
	reports := m.takeReports()
	r.deeplyEqual(len(reports), 1)
	values := reports[0].values

	arguments := must(momTexts.Decode(values["HLAsuppliedArguments"]))
	r.deeplyEqual(strings.Join(arguments, " ")+"\n", fmt.Sprintln(supplied...))
	returned := must(momTexts.Decode(values["HLAreturnedArguments"]))
	if !slices.Equal(returned, results) {
		r.t.Fatalf("the results are %q, want %q", returned, results)
	}

	// The result has the word as its type, and as its name.
	layout := must(momPlan.Layout("HLAargument"))
	result := string(must(layout.ToJSON(values["HLAreturnedArgument"])))
	if strings.Count(result, `"`+resultType+`"`) != 2 {
		r.t.Fatalf("the result is %s, want a %s", result, resultType)
	}
}

func TestServiceReportsCarryArguments(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare().timeManaged(1)
		m := r.joinManager("m")
		r.quiesce(a)

		r.ok(a.SetServiceReportingSwitch(true))
		m.takeReports()

		o := must(a.RegisterObjectInstance(r.ctx, thing, ""))
		m.expectInvocation("ObjectInstanceHandle", []string{fmt.Sprint(o)}, thing, "")

		h := a.update(o, position, strings.Repeat("A", 100), at(3), peer.Tag([]byte("B")))
		shortened := fmt.Sprintf("[{%d %s... (100 bytes)}]", position, strings.Repeat("41", 64))
		m.expectInvocation("MessageRetractionHandle", []string{fmt.Sprint(h)}, o, shortened, "42", 3)

		r.fails(a.AttributeOwnershipAcquisition(o, justLabel, []byte("C")), peer.ErrFederateOwnsAttributes)
		m.expectInvocation("Null", nil, o, justLabel, "43")

		must(a.Model()) // This is no service, so its result is in no report.
		r.ok(a.TimeAdvanceRequest(peer.Float(2)))
		m.expectInvocation("Null", nil, 2)

		must(a.GetFederateName(a.handle))
		m.expectInvocation("String", []string{"a"}, a.handle)
	})
}
