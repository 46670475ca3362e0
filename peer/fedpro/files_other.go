//go:build !unix

package fedpro

// fileLimit reports no limit, since Windows allows a process millions of handles.
func fileLimit() (limit int, isLimited bool) { return 0, false }
