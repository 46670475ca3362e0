package fedpro

import "time"

// SetAnswerTimeout changes how long a call waits for an answer that it may have overtaken.
func (s *Server) SetAnswerTimeout(d time.Duration) { s.answerTimeout = d }
