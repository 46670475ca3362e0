package omt

import "cmp"

// fedScope holds the first statements that a FED file makes of one class and its members.
type fedScope struct {
	parent   *fedScope
	class    *decl
	members  map[string]*decl
	children map[string]*fedScope
}

// repeats finds what a FED file states again in one class tree.
type repeats struct {
	*reader
	memberNames map[string]bool // so that a new name needs no search of all superclasses
}

// settleRepeats makes later statements of a class or member agree with the first. Other RTIs
// load a file in which they differ, most often because a subclass repeats an attribute.
func (r *reader) settleRepeats(top []*classDecl, root string) {
	tree := repeats{r, map[string]bool{}}
	scope := &fedScope{}
	for _, c := range top {
		if isRoot(c.name, root) {
			tree.settleContents(scope, c)
		} else {
			tree.settleClass(scope, c)
		}
	}
}

func (r repeats) settleClass(parent *fedScope, c *classDecl) {
	scope := parent.children[c.name]
	if scope == nil {
		scope = &fedScope{parent: parent, class: &c.decl}
		put(&parent.children, c.name, scope)
	} else {
		r.follow(scope.class, &c.decl)
	}
	r.settleContents(scope, c)
}

func (r repeats) settleContents(scope *fedScope, c *classDecl) {
	for i := range c.members {
		m := &c.members[i]
		first := r.firstStatement(scope, m.name)
		if first != nil {
			r.follow(first, m)
		} else {
			put(&scope.members, m.name, m)
			r.memberNames[m.name] = true
		}
	}
	for _, child := range c.children {
		r.settleClass(scope, child)
	}
}

func (r repeats) firstStatement(scope *fedScope, member string) *decl {
	if !r.memberNames[member] {
		return nil
	}
	for ; scope != nil; scope = scope.parent {
		first := scope.members[member]
		if first != nil {
			return first
		}
	}
	return nil
}

// follow lets later fill in what first left open, and replaces what it says against first.
func (r *reader) follow(first, later *decl) {
	if differ(first.transportation, later.transportation) || differ(first.order, later.order) || differ(first.space, later.space) {
		r.warn(later.place.Line, "%s has another transportation, order or space than on line %d, which stands", later.name, first.place.Line)
	}
	first.transportation = cmp.Or(first.transportation, later.transportation)
	first.order = cmp.Or(first.order, later.order)
	first.space = cmp.Or(first.space, later.space)
	later.transportation = first.transportation
	later.order = first.order
	later.space = first.space
}
