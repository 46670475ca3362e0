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
	// memberNames holds every name seen so far, so that a new one needs no search of all superclasses.
	memberNames map[string]bool
}

// reconcileRepeats makes later statements of a class or member agree with the first. Other RTIs
// load a file in which they differ, most often because a subclass repeats an attribute.
func (r *reader) reconcileRepeats(top []*classDecl, root string) {
	tree := repeats{reader: r, memberNames: map[string]bool{}}
	scope := &fedScope{}
	for _, c := range top {
		if isRoot(c.name, root) {
			tree.reconcileContents(scope, c)
		} else {
			tree.reconcileClass(scope, c)
		}
	}
}

func (r repeats) reconcileClass(parent *fedScope, c *classDecl) {
	scope := parent.children[c.name]
	if scope == nil {
		scope = &fedScope{parent: parent, class: &c.decl}
		put(&parent.children, c.name, scope)
	} else {
		r.follow(scope.class, &c.decl)
	}
	r.reconcileContents(scope, c)
}

func (r repeats) reconcileContents(scope *fedScope, c *classDecl) {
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
		r.reconcileClass(scope, child)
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

// follow makes two statements equal. The later one fills in what the first left open, and the first wins where they differ.
func (r *reader) follow(first, later *decl) {
	if differ(first.transportation, later.transportation) || differ(first.order, later.order) || differ(first.space, later.space) {
		r.warn(later.place.Line, "%s has another transportation, order or space than on line %d, which stands",
			later.name, first.place.Line)
	}
	first.transportation = cmp.Or(first.transportation, later.transportation)
	first.order = cmp.Or(first.order, later.order)
	first.space = cmp.Or(first.space, later.space)
	later.transportation = first.transportation
	later.order = first.order
	later.space = first.space
}
