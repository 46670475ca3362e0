package sim

// Yield implements [host.Host]. Tasks take no simulated time, so it need do nothing.
func (h *Host) Yield() {}
