package fedpro

import "time"

// SetPatience changes how long a call waits for an answer that it may have overtaken.
func (s *Server) SetPatience(d time.Duration) { s.patience = d }
