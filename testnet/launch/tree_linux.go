package launch

import "syscall"

// The parent-death signal covers the moment before the watchdog has heard of a process.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
