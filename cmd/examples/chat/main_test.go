package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

func TestMain(m *testing.M) { processtest.Main(m, main) }

// terminal is the keyboard and the screen of one chat process.
type terminal struct {
	t      *testing.T
	name   string
	keys   *os.File
	screen chan string
	group  *launch.Group
}

// open starts a chat process, and checks which group it falls into.
func open(t *testing.T, domain, name, group string) *terminal {
	t.Helper()
	stdin, keys, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	m := &terminal{t: t, name: name, keys: keys, screen: make(chan string, 100)}
	command := processtest.Command(t, "--name", name)
	command.Stdin = stdin
	plan := processtest.Plan(command)
	plan.Domain = domain
	plan.OnLine = func(_ int, line string) { m.screen <- line }
	m.group, err = launch.Start(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, stopped := m.group.Stop()
		if err := errors.Join(stopped, stdin.Close(), keys.Close()); err != nil {
			t.Error(err)
		}
	})
	m.expect("group " + group)
	return m
}

func (m *terminal) say(line string) {
	m.t.Helper()
	if _, err := fmt.Fprintln(m.keys, line); err != nil {
		m.t.Fatal(err)
	}
}

func (m *terminal) expect(want string) {
	m.t.Helper()
	select {
	case got := <-m.screen:
		if got != want {
			m.t.Fatalf("%s shows %q, want %q", m.name, got, want)
		}
	case <-time.After(time.Minute):
		m.t.Fatalf("%s never shows %q", m.name, want)
	}
}

func TestLinesStayInTheirGroup(t *testing.T) {
	domain := rand.Text()
	a := open(t, domain, "a", "1")
	b := open(t, domain, "b", "0")
	c := open(t, domain, "c", "1")
	d := open(t, domain, "d", "0")
	a.say("odd")
	c.expect("a: odd")
	d.say("even \x1b[2J 你好")
	b.expect("d: even \uFFFD[2J 你好")
	a.say("/group 0")
	a.say("across")
	b.expect("a: across")
	d.expect("a: across")
	c.say("still here")
	a.expect("c: still here")
	for _, m := range []*terminal{a, b, c, d} {
		m.say("exit")
		if _, err := m.group.Wait(); err != nil {
			t.Error(err)
		}
		if len(m.screen) > 0 {
			t.Errorf("%s also shows %q", m.name, <-m.screen)
		}
	}
}
