package system

// Crowding returns how many tasks have lately been ready to run for each processor, and tells gossip if that is very many.
func (s *system) Crowding() (tasksPerProcessor float64, measured bool) {
	tasksPerProcessor, measured = s.Network.Crowding()
	if s.Packed() {
		s.node.PutOffListing()
	}
	return tasksPerProcessor, measured
}
