package federation

import (
	"testing"

	"github.com/meshrti/meshrti/omt"
)

func TestTheSameModulesAreMergedOnlyOnce(t *testing.T) {
	var cache mergeCache
	merge := func(name, class string) *omt.Model {
		t.Helper()
		text := "<objectModel><objects><objectClass><name>HLAobjectRoot</name><objectClass><name>" + class +
			"</name><sharing>Neither</sharing></objectClass></objectClass></objects></objectModel>"
		module, err := omt.Read(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		model, err := cache.merge(omt.Standard(), []*omt.Module{module})
		if err != nil {
			t.Fatal(err)
		}
		return model
	}

	first := merge("a.xml", "Ship")
	if merge("a.xml", "Ship") != first {
		t.Error("the same module was merged again")
	}
	other := merge("a.xml", "Boat")
	if other == first {
		t.Error("a module with another text was taken for the same")
	}
	if merge("b.xml", "Boat") == other {
		t.Error("a module with another name was taken for the same")
	}
}
