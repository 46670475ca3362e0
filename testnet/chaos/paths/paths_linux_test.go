package paths_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/testnet/launch"
)

// stream runs a publisher on the first host, a subscriber on the second and some more on others.
// It returns the report of the first subscriber, and the publisher's log.
func stream(t *testing.T, publisher role, subscribers ...role) (got report, log string) {
	t.Helper()
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skip("needs test hosts; set MESHRTI_TEST_REQUIRE_TOOLS=1")
	}
	publisher.Publisher = true
	env := []string{"MESHRTI_KEY=" + rand.Text(), "MESHRTI_GRACE=60s"}
	plan := launch.Plan{Hosts: true, Capture: true, Timeout: 50 * time.Second}
	for i, r := range append([]role{publisher}, subscribers...) {
		r.Federates = 1 + len(subscribers)
		args := []string{must(os.Executable()), "play", string(must(json.Marshal(r)))}
		plan.Commands = append(plan.Commands, launch.Command{Args: args, Env: env, Background: i != 1})
	}
	result, err := launch.Run(t.Context(), plan)
	if err != nil {
		for _, p := range result.Processes {
			t.Logf("process %d logged:\n%s", p.Index, p.Stderr)
		}
		t.Fatal(err)
	}
	err = json.Unmarshal(result.Processes[1].Stdout, &got)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", got)
	return got, string(result.Processes[0].Stderr)
}

// drop is a command that has a host drop what matches, without a word to its sender.
func drop(match string) string {
	const chain = "add table ip path; add chain ip path in { type filter hook prerouting priority -500; }"
	return fmt.Sprintf("nft '%s; add rule ip path in %s drop'", chain, match)
}

// withoutOffload keeps a bundle from crossing the bridge as one packet, which a filter by length would drop whole.
const withoutOffload = "ip link set eth0 gso_max_segs 1"

func TestLargeUpdatesCrossANarrowPort(t *testing.T) {
	const updates = 400
	narrow := drop("ip length gt 1280")
	for _, c := range []struct {
		name            string
		subscriber      role
		leastBestEffort int
	}{
		{name: "from the start", subscriber: role{Setup: []string{narrow}}, leastBestEffort: updates},
		{name: "mid-run", subscriber: role{Fault: narrow}, leastBestEffort: updates / 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			publisher := role{Setup: []string{withoutOffload}, Updates: updates, Size: 5000, Pace: 5 * time.Millisecond, Reliable: true}
			got, log := stream(t, publisher, c.subscriber, role{Setup: publisher.Setup})
			if got.Reliable != updates || got.BestEffort < c.leastBestEffort {
				t.Errorf("want %d reliable updates and at least %d best-effort ones", updates, c.leastBestEffort)
			}
			if strings.Count(log, "drops large packets") != 1 || !strings.Contains(log, "mtu=1280") {
				t.Errorf("the log should name an MTU of 1280 once, and is %q", log)
			}
		})
	}
}

func TestDeadNeighboursDoNotStallAStream(t *testing.T) {
	const updates = 5000
	const powerOff = "ip link set eth0 down"
	learnNeighbours := []string{
		"ip neighbour flush dev eth0 nud permanent",
		// A dead neighbour's entry fails after about two seconds, in place of 38.
		"ip ntable change name arp_cache dev eth0 base_reachable 500 delay_probe 100 ucast_probes 1",
	}
	for name, dying := range map[string]role{
		"reached by multicast": {Fault: powerOff},
		"reached by unicast":   {Fault: powerOff, Setup: []string{drop("ip daddr 239.193.0.0-239.195.255.255")}},
	} {
		t.Run(name, func(t *testing.T) {
			publisher := role{Setup: learnNeighbours, SendBuffer: 212_992, Updates: updates, Size: 1000, Pace: time.Millisecond}
			got, log := stream(t, publisher, role{}, dying, dying, dying)
			stalled := got.LongestGap > time.Second || strings.Contains(log, "send buffer is full")
			if got.BestEffort < updates*99/100 || stalled {
				t.Errorf("the healthy subscriber should get its %d updates without a stall; the publisher's log is %q", updates, log)
			}
		})
	}
}
