package bus_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"
)

// A part that held one of these types could reach everything, whatever its Deps say.
func TestNoPartHoldsTheBusTheLinkOrTheLedger(t *testing.T) {
	forbidden := []string{"bus.Bus", "bus.Dispatcher", "link.Link", "ledger.Ledger"}
	paths, err := filepath.Glob("../*/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no source of the parts: %v", err)
	}

	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if file.Name.Name == "bus" {
			continue
		}
		for node := range ast.Preorder(file) {
			name := qualifiedName(node)
			if slices.Contains(forbidden, name) {
				t.Errorf("%s uses %s", path, name)
			}
		}
	}
}

// qualifiedName returns the text of a node such as link.Link, or "" for a node of any other form.
func qualifiedName(node ast.Node) string {
	selector, ok := node.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	qualifier, ok := selector.X.(*ast.Ident)
	if !ok {
		return ""
	}
	return qualifier.Name + "." + selector.Sel.Name
}
