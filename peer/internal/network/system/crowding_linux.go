package system

// NoteOverload tells gossip that the machine is overloaded.
func (s *system) NoteOverload(mustBeFound bool) { s.node.NoteOverload(mustBeFound) }
