package launch

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// watchdog has nothing to do here: Windows closes a dead launcher's job objects, which kills their processes.
type watchdog struct{}

func newWatchdog() (*watchdog, error) { return &watchdog{}, nil }

func (*watchdog) close() {}

// tree is a job object.
type tree struct{ kill func() }

func (*watchdog) start(cmd *exec.Cmd) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("making a job object: %w", err)
	}
	t := &tree{}
	// Ctrl-C is for the launcher alone, or the processes would seem to have failed.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	t.kill = sync.OnceFunc(func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	})
	if err := cmd.Start(); err != nil {
		t.kill()
		return nil, err
	}
	// A process that has already ended cannot be assigned, and need not be.
	held := cmd.Process.WithHandle(func(handle uintptr) {
		err = assign(job, windows.Handle(handle))
		if err != nil && hasEnded(windows.Handle(handle)) {
			err = nil
		}
	})
	err = errors.Join(held, err)
	if err != nil {
		t.kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("putting the process in a job object: %w", err)
	}
	return t, nil
}

func hasEnded(process windows.Handle) bool {
	event, _ := windows.WaitForSingleObject(process, 0)
	return event == windows.WAIT_OBJECT_0
}

func assign(job, process windows.Handle) error {
	// The call takes the address as a number, so the value must not be on a stack that can move.
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, process)
}

func (t *tree) terminate() { t.kill() }

func (t *tree) release() { t.kill() }

func (*tree) setPaused(bool) { panic("launch: a pause passed the plan's checks on Windows") }
