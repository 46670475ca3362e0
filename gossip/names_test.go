package gossip_test

import (
	"fmt"
	"sync"
	"testing"
)

func (l *local) holdName(name string) {
	l.t.Helper()
	if err := l.HoldName(name); err != nil {
		l.t.Error(err)
	}
}

func (l *local) seesHolder(name string) bool {
	_, found := l.OtherHolder(name)
	return found
}

func TestOnlyOtherPeersOfTheSameKeyAndDomainSeeAHeldName(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	otherKey := settings
	otherDomain := settings
	otherKey.Key = "another passphrase for tests"
	otherDomain.Domain = settings.Domain + "2"
	holder := start(t, settings)
	looker := start(t, settings)
	holder.holdName("Exercise")
	holder.holdName("Exercise")
	holder.ResetWatches()
	if got, found := looker.OtherHolder("Exercise"); got != holder.Addr() || !found {
		t.Errorf("got %v, %v; want %v", got, found, holder.Addr())
	}
	for what, seen := range map[string]bool{
		"by its holder":     holder.seesHolder("Exercise"),
		"as another name":   looker.seesHolder("exercise"),
		"with another key":  start(t, otherKey).seesHolder("Exercise"),
		"in another domain": start(t, otherDomain).seesHolder("Exercise"),
	} {
		if seen {
			t.Errorf("the name was seen %s", what)
		}
	}

	// A child that another test is starting has a copy of each socket for a moment.
	holder.ReleaseName("Exercise")
	eventually(t, "the release", func() bool { return !looker.seesHolder("Exercise") })
	holder.holdName("Exercise")
	holder.stop()
	eventually(t, "the release at Close", func() bool { return !looker.seesHolder("Exercise") })
}

func TestOfTwoPeersThatTakeANameAtOnceOneSeesTheOther(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	rivals := []*local{start(t, settings), start(t, settings)}
	for round := range 50 {
		name := fmt.Sprint("Exercise", round)
		var saw [2]bool
		var both sync.WaitGroup
		for i, rival := range rivals {
			both.Go(func() {
				rival.holdName(name)
				saw[i] = rival.seesHolder(name)
			})
		}
		both.Wait()
		if !saw[0] && !saw[1] {
			t.Fatalf("neither saw the other in round %d", round)
		}
	}
}
