//go:build unix

package nobody

import "syscall"

func becomeNobody() error {
	const nobody = 65534
	return syscall.Setuid(nobody)
}
