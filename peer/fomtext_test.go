package peer_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

func TestModuleDataIsTheModulesTextInAnyEncoding(t *testing.T) {
	for label, saved := range map[string]encoding.Encoding{
		"ISO-8859-1": charmap.ISO8859_1,
		"UTF-16":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-8":      unicode.UTF8BOM,
	} {
		text := `<?xml version="1.0" encoding="` + label + `"?><objectModel><objects><objectClass name="Bâteau"/></objects></objectModel>`
		simulate(t, 1, lan, func(r *rig) {
			a := r.joinTo(worldPlusText(must(saved.NewEncoder().String(text))), "a")
			m := r.joinManager("m")
			r.quiesce(a, m.actor)
			for _, root := range []string{"HLAfederate", "HLAfederation"} {
				reports := m.order(a, root+".HLArequest.HLArequestFOMmoduleData", momValues{"HLAFOMmoduleIndicator": momCount(1)})
				m.expectReports(reports, momReport{"HLAreportFOMmoduleData", momValues{"HLAFOMmoduleData": momText(text)}})
			}
		})
	}
}

func TestAFederateJoinsWithTheCurrentFDDOfAFEDFile(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		yard := worldPlusText("(FED (spaces (space Yard (dimension x))) (objects (class Crane (attribute Load reliable receive Yard))))")
		r.joinTo(yard, "a")
		current := must(omt.Standard().Merge(yard.Modules...)).XML()
		r.joinTo(worldPlusText(current), "b")
	})
}

func TestEveryFederateIsWarnedOfAnUnknownTransportation(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		var creator, joiner strings.Builder
		r.joinTo(worldPlusText("(FED (objects (class Crane (attribute Load minimum_rate receive))))"), "a", loggingTo(&creator))
		b := r.join("b", loggingTo(&joiner))
		r.quiesce(b)
		r.deeplyEqual(strings.Count(creator.String(), "minimum_rate"), 1)
		r.deeplyEqual(strings.Count(joiner.String(), "minimum_rate"), 1)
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
