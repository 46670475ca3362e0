package demo

// EachUpdate shows every update of a run, in the order that a constrained subscriber to all would get them.
func (w World) EachUpdate(visit func(step int, entity string, state []byte)) {
	for step := 1; step <= w.Steps; step++ {
		for sender := range w.Peers {
			for entity := range Entities {
				visit(step, entityName(sender, entity), state(w.position(sender, entity, step)))
			}
		}
	}
}
