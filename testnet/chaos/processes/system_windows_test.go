package processes_test

// resetAtEnd has nothing to do, since Windows resets the connections of a process that is killed.
func resetAtEnd() {}
