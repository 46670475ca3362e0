package main

import (
	"strings"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/testnet/launch"
)

// Federate a breaks the tie of two, so b cannot remove it by a quorum. The operator works on b's host.
func TestEvictTheTieBreakerOfTwo(t *testing.T) {
	t.Parallel()
	needTestHosts(t)
	for name, c := range map[string]struct {
		fault    launch.FaultKind
		operator string
		want     string
	}{
		"a stopped one needs no force": {launch.Pause, `"$0" evict a`, `Evicted "a"`},
		"a dead host needs force":      {launch.Partition, `"$0" evict a || "$0" evict --force a`, "--force"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			said := &transcript{t: t}
			plan := processtest.Plan(
				shellHost(t, folder, `exec "$0" test-stepper pair a 2`),
				shellHost(t, folder, `until "$0" ls | grep -q pair; do :; done
					"$0" test-stepper pair b 2 & after struck; `+c.operator))
			for i := range plan.Commands {
				plan.Commands[i].Env = append(plan.Commands[i].Env, "MESHRTI_GRACE=10m")
			}
			plan.Hosts = true
			plan.Stdout = said
			plan.Stderr = said
			group, err := launch.Start(t.Context(), plan)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = group.Stop() }()

			said.await("b stepped", 5)
			err = group.Apply(launch.Fault{Kind: c.fault, Who: []string{"0"}})
			if err != nil {
				t.Fatal(err)
			}
			release(t, folder, "struck")
			said.awaitInAll(`Evicted "a"`, 1)
			said.await("b stepped", 5)
			if !strings.Contains(said.String(), c.want) {
				t.Errorf("nobody said %q:\n%s", c.want, said)
			}
		})
	}
}
