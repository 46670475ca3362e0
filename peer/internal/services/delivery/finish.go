package delivery

// Finisher is a Handler, of a callback that is no message, with work left for when that has returned.
type Finisher interface {
	// Finish runs under the lock.
	Finish()
}
