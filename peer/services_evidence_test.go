package peer_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
)

// testSource holds the functions and methods of this package's tests, by name.
type testSource map[string][]*ast.FuncDecl

func readTestSource() testSource {
	source := testSource{}
	for _, file := range must(filepath.Glob("*_test.go")) {
		for _, declaration := range must(parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)).Decls {
			if f, is := declaration.(*ast.FuncDecl); is {
				source[f.Name.Name] = append(source[f.Name.Name], f)
			}
		}
	}
	return source
}

// evidence is what the source of a test shows, by the name of a function or method.
type evidence struct {
	// called holds what the test or its helpers call, other than for an error.
	called map[string]bool
	// refused holds what the test itself requires one of the standard's errors from, with rig.fails.
	refused map[string]bool
	// expected holds the first word of each of the test's own strings, which is how a log names a callback.
	expected map[string]bool
}

func (s testSource) evidence(test string) evidence {
	e := evidence{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	s.read(s[test][0], e)
	return e
}

func (s testSource) read(f *ast.FuncDecl, e evidence) {
	loops := loopVariables{}
	ast.Inspect(f.Body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BasicLit:
			if text, err := strconv.Unquote(n.Value); err == nil {
				word, _, _ := strings.Cut(text, " ")
				e.expected[word] = true
			}
		case *ast.RangeStmt:
			if list, is := n.X.(*ast.CompositeLit); is && n.Value != nil {
				loops[types.ExprString(n.Value)] = list.Elts
				if types.ExprString(list.Type) == "[]error" { // the elements are calls, made to be refused
					ast.Inspect(n.Body, func(node ast.Node) bool { return !loops.noteRefusal(node, e) })
					return false
				}
			}
		case *ast.CallExpr:
			if loops.noteRefusal(n, e) {
				return false
			}
			for _, name := range loops.callees(n.Fun) {
				s.noteCall(name, e)
			}
			for _, argument := range n.Args {
				if method, is := argument.(*ast.SelectorExpr); is { // for a helper to call
					e.called[method.Sel.Name] = true
				}
			}
		}
		return true
	})
}

func (s testSource) noteCall(name string, e evidence) {
	if !e.called[name] {
		e.called[name] = true
		for _, helper := range s[name] {
			s.read(helper, evidence{e.called, map[string]bool{}, map[string]bool{}})
		}
	}
}

// loopVariables holds the values that a variable takes in a loop over a literal.
type loopVariables map[string][]ast.Expr

// noteRefusal reports whether node is a call of rig.fails with one of package peer's errors.
func (l loopVariables) noteRefusal(node ast.Node, e evidence) bool {
	call, is := node.(*ast.CallExpr)
	if !is || !strings.HasSuffix(types.ExprString(call.Fun), ".fails") {
		return false
	}
	want, is := strings.CutPrefix(types.ExprString(call.Args[1]), "peer.Err")
	if is && want != "TooLarge" && want != "Stuck" && want != "Restored" { // these are not the standard's
		for _, name := range l.callees(call.Args[0]) {
			e.refused[name] = true
		}
	}
	return is
}

// callees returns the functions that an expression names, or takes its value from.
func (l loopVariables) callees(expression ast.Expr) (names []string) {
	switch x := expression.(type) {
	case *ast.SelectorExpr:
		return []string{x.Sel.Name}
	case *ast.CallExpr:
		if types.ExprString(x.Fun) == "errOf" {
			return l.callees(x.Args[0])
		}
		return l.callees(x.Fun)
	case *ast.Ident:
		for _, value := range l[x.Name] {
			names = append(names, l.callees(value)...)
		}
		return append(names, x.Name)
	}
	return nil
}
