package monitor_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
)

// awaitFederation returns the federation once it has count federates, which all answer.
func awaitFederation(r *rig.Rig, o *monitor.Observer, count int) (f *monitor.Federation) {
	r.Helper()
	r.Eventually("every federate answers", func() bool {
		s := rig.Must(o.Survey(r.Context()))
		f, _ = s.Choose("")
		isSilent := func(m *monitor.Federate) bool { return m.Silent }
		return f != nil && len(f.Federates) == count && !slices.ContainsFunc(f.Federates, isSilent)
	})
	return f
}

func TestEvictFreesTimeFromTheOlderOfTwo(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	var lost error
	hung := r.Join("hung\x1b[2J", peer.Callbacks{ConnectionLost: func(cause error) { lost = cause }})
	rig.Must(hung.Regulate(ctx, peer.Float(0.5)))
	waiter := r.Join("waiter", peer.Callbacks{})
	o := r.Observe()
	rig.Must(waiter.Constrain(ctx))
	r.Check(waiter.TimeAdvanceRequest(peer.Int(3)))

	f := awaitFederation(r, o, 2)
	if len(f.Holdups) != 1 || f.Holdups[0].Text != `"hung\x1b[2J" holds time at 0.5; waiting: waiter` {
		t.Fatalf("the holdups are %+v", f.Holdups)
	}
	if older := f.Federates[0]; !older.Steward || older.Lookahead.Float() != 0.5 {
		t.Errorf("the older federate is %+v", older)
	}
	if younger := f.Federates[1]; younger.GALT.Float() != 0.5 || younger.Requested.Float() != 3 {
		t.Errorf("the younger federate is %+v", younger)
	}

	if err := o.Evict(ctx, f, "nobody"); !errors.Is(err, peer.ErrNameNotFound) {
		t.Errorf("evicting nobody gave %v", err)
	}
	r.Check(o.Evict(ctx, f, "hung\x1b[2J"))
	if granted := rig.Must(waiter.AwaitGrant(ctx)); granted.Float() != 3 {
		t.Errorf("the grant is %v", granted)
	}
	_ = hung.Evoke(ctx)
	if lost == nil || !strings.Contains(lost.Error(), "evicted") {
		t.Errorf("the evicted federate heard %v", lost)
	}
}

func TestPauseOutlastsItsObserverAndHoldsAJoiner(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	first := r.Join("first", peer.Callbacks{})
	o := r.Observe()
	r.Check(o.SetPaused(ctx, awaitFederation(r, o, 1), true))
	r.Check(o.Close())
	both := []*rig.Federate{first, r.Join("late", peer.Callbacks{})}
	for _, f := range both {
		rig.Must(f.Regulate(ctx, peer.Int(1)))
		r.Check(f.TimeAdvanceRequest(peer.Int(5)))
		briefly, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		_, err := f.AwaitGrant(briefly)
		cancel()
		if err == nil || !strings.Contains(err.Error(), "paused") {
			t.Errorf("an advance during the pause gave %v", err)
		}
	}
	o = r.Observe()
	r.Check(o.SetPaused(ctx, awaitFederation(r, o, 2), false))
	for _, f := range both {
		if granted := rig.Must(f.AwaitGrant(ctx)); granted.Float() != 5 {
			t.Errorf("the grant is %v", granted)
		}
	}
}

func TestWatchShowsOrCountsEveryMessage(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	f := r.Join("driver", peer.Callbacks{})
	o := r.Observe()
	car := r.Register(f, "car")
	awaitFederation(r, o, 1)
	var mu sync.Mutex
	var lines []string
	var missed uint64
	ready := make(chan struct{})
	thaw := make(chan struct{})
	done := make(chan error)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		done <- o.Watch(ctx, monitor.Watcher{
			Ready: func() { close(ready) },
			Message: func(m monitor.Message) error {
				if m.Tag == "ff" {
					<-thaw
				}
				mu.Lock()
				defer mu.Unlock()
				lines = append(lines, string(rig.Must(json.Marshal(m))))
				return nil
			},
			Missed: func(count uint64) {
				mu.Lock()
				defer mu.Unlock()
				missed += count
			},
		})
	}()
	accountedFor := func(count int) {
		r.Eventually("all is shown or missed", func() bool {
			mu.Lock()
			defer mu.Unlock()
			return len(lines)+int(missed) == count
		})
	}
	<-ready
	r.Drive(f, car, 7, peer.At(peer.Float(1.5)))
	r.Honk(f, 9)
	rig.Must(f.UpdateAttributeValues(ctx, car, []peer.AttributeValue{{Handle: f.Note, Data: make([]byte, 2<<20)}}))
	rig.Must(f.UpdateAttributeValues(ctx, car, []peer.AttributeValue{{Handle: f.Note, Data: []byte{0, 1}}}))
	rig.Must(f.DeleteObjectInstance(ctx, car))
	accountedFor(5)
	const head = `{"federation":"road","federate":"driver","kind":`
	want := []string{
		head + `"update","class":"Car","object":"car","time":1.5,"values":{"Speed":7}}`,
		head + `"interaction","class":"Horn","time":null,"values":{"Loudness":9}}`,
		head + `"update","class":"Car","object":"car","time":null,"values":{"Note":{"hex":"0001"}}}`,
		head + `"deletion","class":"Car","object":"car","time":null,"values":{}}`,
	}
	if !slices.Equal(lines, want) {
		t.Errorf("it showed\n%s", strings.Join(lines, "\n"))
	}

	// The watcher freezes for longer than its lease, and the sender goes on.
	r.Honk(f, 0, peer.Tag([]byte{0xff}))
	for range 30 {
		time.Sleep(100 * time.Millisecond)
		r.Honk(f, 1)
	}
	close(thaw)
	accountedFor(36)
	if missed < 2 {
		t.Errorf("the tap outlived its lease: only %d were missed", missed)
	}
	cancel()
	<-done
}

func TestObjectsAndRegionsComeInPages(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	f := r.Join("owner", peer.Callbacks{})
	o := r.Observe()
	const count = monitor.MostListed + 5
	for range count {
		rig.Must(f.RegisterObjectInstance(ctx, f.Car, ""))
	}
	extent := peer.Extent{{Dimension: rig.Must(f.GetDimensionHandle("X")), Lower: 10, Upper: 20}}
	region := rig.Must(f.NewRegion(extent...))
	pairs := []peer.AttributeRegions{{Attributes: []peer.AttributeHandle{f.Speed}, Regions: []peer.RegionHandle{region}}}
	r.Check(f.SubscribeObjectClassAttributesWithRegions(f.Car, pairs))

	objects, total, err := o.Objects(ctx, awaitFederation(r, o, 1))
	r.Check(err)
	sampleIsRight := objects[9].Class == "Car" && slices.Equal(objects[9].Owners, []string{"owner"})
	if total != count || len(objects) != monitor.MostListed || !sampleIsRight {
		t.Errorf("%d of %d objects were listed, such as %+v", len(objects), total, objects[9])
	}
	regions, total, err := o.Regions(ctx, awaitFederation(r, o, 1))
	r.Check(err)
	if total != 1 || !regions[0].Subscribed || !slices.Equal(regions[0].Extents[0], extent) {
		t.Errorf("the %d regions are %+v", total, regions)
	}
}

func TestPlain(t *testing.T) {
	if got := monitor.Plain("é b\x1b[0m\n\u009b\u202e\t"); got != `é b\x1b[0m\n\u009b\u202e\t` {
		t.Errorf("got %q", got)
	}
}
