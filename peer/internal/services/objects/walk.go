package objects

// walk is a job's way through the objects that were in the table when it was made, in the order of Each.
type walk struct {
	// These are what is left to do: the objects of one class, and then those of further classes.
	objects []*Object
	classes [][]*Object
}

// newWalk also returns how many objects the walk has.
func (p *Part) newWalk() (w walk, count int) {
	for _, class := range p.appendSubclasses(nil, Root) {
		objects := p.ofClass(class)
		if len(objects) > 0 {
			w.classes = append(w.classes, objects)
			count += len(objects)
		}
	}
	return w, count
}

func (w *walk) hasMore() bool { return len(w.objects) > 0 || len(w.classes) > 0 }

// next returns an object, which may have been unlisted since the walk was made.
func (w *walk) next() *Object {
	if len(w.objects) == 0 {
		w.objects = takeFirst(&w.classes)
	}
	return takeFirst(&w.objects)
}

// EachInSlices shows visit every object, and then calls done. If the objects are many, the backlog does that later.
func (p *Part) EachInSlices(visit func(*Object), done func()) {
	all, count := p.newWalk()
	bypassed := p.backlog.bypass(count)
	if bypassed {
		p.Each(Root, visit)
		done()
	} else {
		p.postpone(&visitJob{left: all, visit: visit, done: done})
	}
}

// visitJob is an EachInSlices that was left to the backlog.
type visitJob struct {
	left  walk
	visit func(*Object)
	done  func()
}

func (j *visitJob) step(*Part) (finished bool) {
	if !j.left.hasMore() {
		j.done()
		return true
	}
	o := j.left.next()
	if !o.unlisted {
		j.visit(o)
	}
	return false
}
