//go:build unix

package launch

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// helper is a process of the launcher's own. It ends when its input does, as when the launcher dies.
type helper struct {
	*exec.Cmd
	input io.WriteCloser
}

func startHelper(cmd *exec.Cmd) (helper, error) {
	// In a group of its own, it outlives a signal to the launcher's group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		return helper{}, err
	}
	err = cmd.Start()
	return helper{Cmd: cmd, input: input}, err
}

func (h helper) close() {
	discard(h.input)
	_ = h.Wait() // Its work is done, however it ends.
}

// watchdog kills the process groups that are left when the launcher dies. Each line it is sent lists them all.
type watchdog struct {
	helper
	mutex  sync.Mutex
	groups []string
}

const watchdogScript = `while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done`

func newWatchdog() (*watchdog, error) {
	h, err := startHelper(exec.Command("/bin/sh", "-c", watchdogScript))
	if err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up: %w", err)
	}
	return &watchdog{helper: h}, nil
}

func (w *watchdog) add(group int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.groups = append(w.groups, strconv.Itoa(group))
	w.sendList()
}

func (w *watchdog) remove(group int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	id := strconv.Itoa(group)
	w.groups = slices.DeleteFunc(w.groups, func(other string) bool { return other == id })
	w.sendList()
}

func (w *watchdog) sendList() {
	_, _ = fmt.Fprintln(w.input, strings.Join(w.groups, " ")) // The run can go on if someone has killed the watchdog.
}

// tree is a process group.
type tree struct {
	watchdog *watchdog
	group    int
	// deadline is when the grace after terminate runs out.
	deadline atomic.Pointer[time.Time]
}

func (w *watchdog) start(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = processAttributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w.add(cmd.Process.Pid)
	return &tree{watchdog: w, group: cmd.Process.Pid}, nil
}

// signal has nothing to report: a group that cannot be signalled has ended.
func (t *tree) signal(s syscall.Signal) { _ = syscall.Kill(-t.group, s) }

func (t *tree) terminate() {
	t.deadline.Store(new(time.Now().Add(stopGrace)))
	t.signal(syscall.SIGTERM)
	t.setPaused(false)
}

func (t *tree) kill() { t.signal(syscall.SIGKILL) }

func (t *tree) setPaused(paused bool) {
	if paused {
		t.signal(syscall.SIGSTOP)
	} else {
		t.signal(syscall.SIGCONT)
	}
}

// release ends what the first process left behind. If the tree was asked to end, that gets
// the rest of its grace: a wrapper such as `go run` dies before the program that it started.
func (t *tree) release() {
	deadline := t.deadline.Load()
	for deadline != nil && time.Now().Before(*deadline) && t.hasProcesses() {
		time.Sleep(10 * time.Millisecond)
	}
	t.kill()
	t.watchdog.remove(t.group)
}

// hasProcesses asks with signal 0, which is never delivered.
func (t *tree) hasProcesses() bool { return syscall.Kill(-t.group, 0) == nil }
