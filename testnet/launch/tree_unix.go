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
	return helper{cmd, input}, cmd.Start()
}

func (h helper) close() {
	discard(h.input)
	_ = h.Wait() // its work is done, however it ends
}

// keeper kills the process groups that are left when the launcher dies. Each line it is sent lists them all.
type keeper struct {
	helper
	mutex  sync.Mutex
	groups []string
}

const keeperScript = `while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done`

func newKeeper() (*keeper, error) {
	h, err := startHelper(exec.Command("/bin/sh", "-c", keeperScript))
	if err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up: %w", err)
	}
	return &keeper{helper: h}, nil
}

func (k *keeper) keep(group int, kept bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if id := strconv.Itoa(group); kept {
		k.groups = append(k.groups, id)
	} else {
		k.groups = slices.DeleteFunc(k.groups, func(other string) bool { return other == id })
	}
	_, _ = fmt.Fprintln(k.input, strings.Join(k.groups, " ")) // the run can go on if someone has killed the keeper
}

// tree is a process group.
type tree struct {
	keeper *keeper
	group  int
	// deadline is when the grace after terminate runs out.
	deadline atomic.Pointer[time.Time]
}

func (k *keeper) start(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = processAttributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	k.keep(cmd.Process.Pid, true)
	return &tree{keeper: k, group: cmd.Process.Pid}, nil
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
	for deadline := t.deadline.Load(); deadline != nil && time.Now().Before(*deadline) && syscall.Kill(-t.group, 0) == nil; {
		time.Sleep(10 * time.Millisecond)
	}
	t.kill()
	t.keeper.keep(t.group, false)
}
