//go:build unix

package fedpro

import (
	"math"
	"syscall"
)

// fileLimit returns how many files the process may have open.
func fileLimit() (limit int, isLimited bool) {
	var rlimit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &rlimit)
	if err != nil || rlimit.Cur > math.MaxInt32 {
		return 0, false
	}
	return int(rlimit.Cur), true
}
