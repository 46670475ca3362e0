package hla

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// forEachPublicPackage runs check on what go doc shows of this package and of package peer.
// It also gives check the names under which the package imports internal ones.
func forEachPublicPackage(t *testing.T, check func(t *testing.T, shown *doc.Package, internal []string)) {
	for name, folder := range map[string]string{"hla": ".", "peer": ".."} {
		t.Run(name, func(t *testing.T) {
			positions := token.NewFileSet()
			files := parseFolder(t, positions, folder)
			internal := internalImports(files)
			shown, err := doc.NewFromFiles(positions, files, name)
			if err != nil {
				t.Fatal(err)
			}
			if len(shown.Types) < 30 {
				t.Fatalf("only %d types were found", len(shown.Types))
			}
			check(t, shown, internal)
		})
	}
}

func parseFolder(t *testing.T, positions *token.FileSet, folder string) (files []*ast.File) {
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func internalImports(files []*ast.File) (names []string) {
	for _, file := range files {
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if strings.Contains(imported, "/internal/") {
				names = append(names, path.Base(imported))
			}
		}
	}
	return names
}

func functionsOf(p *doc.Package) []*doc.Func {
	all := p.Funcs
	for _, t := range p.Types {
		all = slices.Concat(all, t.Funcs, t.Methods)
	}
	return all
}

func valuesOf(p *doc.Package) []*doc.Value {
	all := slices.Concat(p.Consts, p.Vars)
	for _, t := range p.Types {
		all = slices.Concat(all, t.Consts, t.Vars)
	}
	return all
}

func specOf(t *doc.Type) *ast.TypeSpec { return t.Decl.Specs[0].(*ast.TypeSpec) }

// membersOf returns the fields of a struct or the methods of an interface.
func membersOf(t *doc.Type) []*ast.Field {
	switch definition := specOf(t).Type.(type) {
	case *ast.StructType:
		return definition.Fields.List
	case *ast.InterfaceType:
		return definition.Methods.List
	}
	return nil
}

// expectSentence expects a comment that uses the name and has a full stop.
func expectSentence(t *testing.T, name, comment string) {
	t.Helper()
	usesName := regexp.MustCompile(`\b` + name + `\b`).MatchString(comment)
	if !usesName || !strings.Contains(comment, ".") {
		t.Errorf("%s has no sentence of its own in %q", name, comment)
	}
}

func TestEachExportedNameHasASentence(t *testing.T) {
	forEachPublicPackage(t, func(t *testing.T, shown *doc.Package, _ []string) {
		for _, function := range functionsOf(shown) {
			expectSentence(t, function.Name, function.Doc)
		}
		for _, group := range valuesOf(shown) {
			if group.Doc != "" {
				continue // The constants or variables of a group may share its comment.
			}
			for _, spec := range group.Decl.Specs {
				value := spec.(*ast.ValueSpec)
				expectSentence(t, value.Names[0].Name, value.Doc.Text())
			}
		}
		for _, typ := range shown.Types {
			expectSentence(t, typ.Name, typ.Doc)
			expectSentencesForMembers(t, typ)
		}
	})
}

// expectSentencesForMembers lets a member share the nearest comment above it, if that names it.
func expectSentencesForMembers(t *testing.T, typ *doc.Type) {
	t.Helper()
	comment := typ.Doc
	for _, member := range membersOf(typ) {
		if member.Doc != nil {
			comment = member.Doc.Text()
		}
		for _, name := range member.Names {
			expectSentence(t, name.Name, comment)
		}
	}
}

func TestEachAliasLeadsToItsDefinition(t *testing.T) {
	forEachPublicPackage(t, func(t *testing.T, shown *doc.Package, _ []string) {
		for _, typ := range shown.Types {
			if !specOf(typ).Assign.IsValid() {
				continue
			}
			target, _, _ := strings.Cut(types.ExprString(specOf(typ).Type), "[")
			linkAndCommand := fmt.Sprintf(`(?s)\[%[1]s\].*go doc \w+/%[1]s\n`, regexp.QuoteMeta(target))
			if !regexp.MustCompile(linkAndCommand).MatchString(typ.Doc) {
				t.Errorf("the comment of %s needs a link to %s, and the go doc command for it", typ.Name, target)
			}
		}
	})
}

func TestNoExportedNameLeadsToAnInternalOne(t *testing.T) {
	// Values is defined as this type, whose fields are all unexported, so that the RTI can make one by conversion.
	const opaque = "loan.List"

	forEachPublicPackage(t, func(t *testing.T, shown *doc.Package, internal []string) {
		refuseInternal := func(node ast.Node) bool {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok {
				return true
			}
			name := types.ExprString(selector)
			if slices.Contains(internal, types.ExprString(selector.X)) && name != opaque {
				t.Errorf("go doc shows %s", name)
			}
			return true
		}
		for _, function := range functionsOf(shown) {
			ast.Inspect(function.Decl.Type, refuseInternal)
		}
		for _, group := range valuesOf(shown) {
			ast.Inspect(group.Decl, refuseInternal)
		}
		for _, typ := range shown.Types {
			ast.Inspect(typ.Decl, refuseInternal)
		}
	})
}
