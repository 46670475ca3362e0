package system

// Crowding returns how many tasks have lately been ready to run for each processor.
// It also tells gossip when the machine is overloaded.
func (s *system) Crowding() (tasksPerProcessor float64, measured bool) {
	tasksPerProcessor, measured = s.Network.Crowding()
	if s.Overloaded() {
		s.node.PutOffListing()
	}
	return tasksPerProcessor, measured
}
