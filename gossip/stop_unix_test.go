//go:build unix

package gossip_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/meshrti/meshrti/gossip"
)

func TestAStoppedPeerIsSuspectedButNeverGone(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	watcher := start(t, settings)
	sleeper := spawn(t, settings)
	watcher.hold(sleeper.id)
	sleeper.hold(watcher.id)
	sleeper.signal(syscall.SIGSTOP)
	watcher.await(gossip.Suspected, sleeper.id)
	sleeper.signal(syscall.SIGCONT)
	watcher.await(gossip.Found, sleeper.id)
	if watcher.has(gossip.Gone, sleeper.id) || sleeper.has(gossip.Gone, watcher.id) {
		t.Errorf("watcher: %v; sleeper: %v", watcher.all(), sleeper.all())
	}
}

func TestAPeerIsGoneWhenAnotherHasTakenItsPort(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ ports, domainSuffix string }{
		"same domain":  {ports: "25470-25479"},
		"other domain": {ports: "25480-25489", domainSuffix: "2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			settings := privateSettings()
			settings.Ports = c.ports
			victim := spawn(t, settings)
			victim.await(gossip.Settled, 0)
			watcher := spawn(t, settings)
			watcher.hold(victim.id)
			watcher.signal(syscall.SIGSTOP)
			victim.signal(os.Kill)
			_ = victim.cmd.Wait() // The port is free after this.
			settings.Domain += c.domainSuffix
			start(t, settings)
			watcher.signal(syscall.SIGCONT)
			watcher.await(gossip.Gone, victim.id)
		})
	}
}
