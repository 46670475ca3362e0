package launch

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"
)

// process is one program and whatever it starts.
type process struct {
	command Command
	result  Process
	log     *processLog
	tree    *tree
	pauses  int
	// fate is the outcome if the launcher ended the process.
	fate Outcome
	// alive turns false as soon as the process exits, before its output is drained.
	alive        atomic.Bool
	began, ended time.Time
	state        *os.ProcessState
}

// start calls exited, from another goroutine, once the process has ended and its output is read.
func (p *process) start(args, env []string, k *keeper, out *output, exited func()) (err error) {
	cmd := exec.Command(args[0], args[1:]...)
	// Starting would blame a missing folder on the program.
	cmd.Dir = p.command.Dir
	if cmd.Dir != "" {
		if _, err := os.Stat(cmd.Dir); err != nil {
			return err
		}
	}
	cmd.Env = append(cmd.Environ(), env...)
	if p.command.Stdin != nil {
		cmd.Stdin = p.command.Stdin
	}
	p.log, err = out.open(p.result.Index, p.result.Name)
	if err != nil {
		return err
	}
	cmd.Stdout = p.log.stdout.input
	cmd.Stderr = p.log.stderr.input
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so this one must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		p.began = time.Now()
		p.tree, err = k.start(cmd)
		if err != nil {
			p.log.close()
			started <- err
			return
		}
		p.alive.Store(true)
		started <- nil
		_ = cmd.Wait() // all that it could report is in ProcessState
		p.alive.Store(false)
		p.state, p.ended = cmd.ProcessState, time.Now()
		p.tree.release()
		p.log.close()
		exited()
	}()
	return <-started
}

func (p *process) running() bool { return p.alive.Load() }

func (p *process) awaited() bool { return !p.command.Background && p.result.Outcome == "" }

func (p *process) askToEnd() {
	if p.running() {
		p.fate = cmp.Or(p.fate, Stopped)
		p.tree.terminate()
	}
}

func (p *process) end(fate Outcome) {
	if p.running() {
		p.fate = cmp.Or(p.fate, fate)
		p.tree.kill()
	}
}

// pause counts, so that pauses may overlap.
func (p *process) pause(begin bool) {
	if begin {
		p.pauses++
	} else {
		p.pauses--
	}
	if p.running() {
		p.tree.setPaused(p.pauses > 0)
	}
}

// judge completes the result of a process that has exited.
func (p *process) judge() Outcome {
	r := &p.result
	r.ExitCode, r.Status, r.Seconds = p.state.ExitCode(), p.state.String(), p.ended.Sub(p.began).Seconds()
	r.LastLines = p.log.lastLines()
	r.Log = p.log.path
	r.Stdout = p.log.stdout.captured
	r.Stderr = p.log.stderr.captured
	switch {
	case p.fate != "":
		r.Outcome = p.fate
	case r.ExitCode == 0:
		r.Outcome = Succeeded
	default:
		r.Outcome = Failed
	}
	return r.Outcome
}
