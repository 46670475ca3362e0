package monitor_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
)

func TestExplainGivesEachReason(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	owner := r.Join("owner", peer.Callbacks{})
	r.Check(owner.UnpublishObjectClassAttributes(owner.Car, []peer.AttributeHandle{owner.Note}))
	rig.Must(owner.Regulate(ctx, peer.Int(1)))
	car := rig.Must(owner.RegisterObjectInstanceWithRegions(ctx, owner.Car, "", r.SpeedWithin(owner, 10, 20)))

	r.Join("deaf", peer.Callbacks{})
	noter := r.Join("noter", peer.Callbacks{})
	r.Check(noter.SubscribeObjectClassAttributes(noter.Car, []peer.AttributeHandle{noter.Note}))
	far := r.Join("far", peer.Callbacks{})
	r.Check(far.SubscribeObjectClassAttributesWithRegions(far.Car, r.SpeedWithin(far, 20, 30)))
	subscribers := map[string]*rig.Federate{}
	for _, name := range []string{"near", "asleep", "idle", "held"} {
		f := r.Join(name, peer.Callbacks{})
		r.Check(f.SubscribeObjectClassAttributesWithRegions(f.Car, r.SpeedWithin(f, 19, 30)))
		subscribers[name] = f
	}
	for _, name := range []string{"near", "idle", "held"} {
		r.AwaitDiscovery(subscribers[name], car)
	}
	rig.Must(subscribers["idle"].Constrain(ctx))
	rig.Must(subscribers["held"].Constrain(ctx))
	r.Check(subscribers["held"].TimeAdvanceRequest(peer.Int(9)))
	o := r.Observe()
	r.Drive(owner, car, 1, peer.At(peer.Int(7)))

	for _, c := range []struct {
		federate string
		reason   monitor.Reason
		text     string
	}{
		{"owner", monitor.Owns, `"owner" owns Speed`},
		{"deaf", monitor.NotSubscribed, "neither Car nor a superclass"},
		{"noter", monitor.NotPublished, "Nobody owns Note"},
		{"far", monitor.NoOverlap, `Speed in X [20, 30) × Y [0, 10), and "owner" updates it in X [10, 20) × Y [0, 10).`},
		{"near", monitor.Gets, "is sent its updates"},
		{"asleep", monitor.NotEvoking, "has yet to run the callback"},
		{"idle", monitor.WaitingForTime, `time 7 has reached "idle", which is at time 0. It has not asked`},
		{"held", monitor.WaitingForTime, `It has asked for time 9, and "owner" holds time at 1`},
	} {
		r.Eventually(fmt.Sprintf("the explanation is %+v", c), func() bool {
			f := awaitFederation(r, o, 8)
			got, err := o.Explain(ctx, f, f.Federate(c.federate), car)
			return err == nil && got.Reason == c.reason && strings.Contains(got.Text, c.text)
		})
	}

	declared := rig.Must(o.Declarations(ctx, awaitFederation(r, o, 8)))
	cars, horns := declared.Classes[0], declared.Classes[1]
	if len(declared.Classes) != 2 || cars.Name != "Car" || !horns.IsInteraction || len(horns.Publishers) != 8 || len(horns.Subscribers) != 0 {
		t.Fatalf("the classes are %+v and %+v", cars, horns)
	}
	if got := cars.Publishers[7]; got.Name != "owner" || !slices.Equal(got.Attributes, []string{"Speed"}) {
		t.Errorf("the last publisher is %+v", got)
	}
	if got := cars.Subscribers[1]; len(cars.Subscribers) != 6 || got.Name != "far" || got.Regions != 1 || got.Passive {
		t.Errorf("of %d subscribers, the second is %+v", len(cars.Subscribers), got)
	}
}

func TestASearchCoversEveryObject(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	f := r.Join("Owner", peer.Callbacks{})
	const count = monitor.MostListed + 5
	var cars []peer.ObjectInstanceHandle
	for range count - 1 {
		cars = append(cars, rig.Must(f.RegisterObjectInstance(ctx, f.Car, "")))
	}
	needle := r.Register(f, "Needle")
	rig.Must(f.DeleteObjectInstance(ctx, r.Register(f, "deleted needle")))
	o := r.Observe()
	federation := awaitFederation(r, o, 1)

	for _, c := range []struct {
		search   monitor.Search
		matching int
	}{
		{monitor.Search{Text: "nEEDLE", Most: 5}, 1},
		{monitor.Search{Text: "car", Skip: count - 1, Most: 5}, count},
		{monitor.Search{Text: "owner", Skip: count - 1, Most: 5}, count},
	} {
		found := rig.Must(o.FindObjects(ctx, federation, c.search))
		if found.Total != count || found.Matching != c.matching || len(found.Objects) != 1 || found.Objects[0].Handle != needle {
			t.Errorf("%+v found %+v", c.search, found)
		}
	}

	// This page begins in the first slice of the search, and ends in the second.
	const skip, most = observe.MostSearched - 100, 200
	page := rig.Must(o.FindObjects(ctx, federation, monitor.Search{Skip: skip, Most: most}))
	var listed []peer.ObjectInstanceHandle
	for _, object := range page.Objects {
		listed = append(listed, object.Handle)
	}
	if page.Matching != count || !slices.Equal(listed, cars[skip:skip+most]) {
		t.Errorf("of %d matches, the page has %v", page.Matching, listed)
	}
}

func TestAWatchHearsOfRequestedValuesRetractionsAndRestores(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx := t.Context()
	var asked []peer.AttributeHandle
	f := r.Join("driver", peer.Callbacks{
		ProvideAttributeValueUpdate: func(_ peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) { asked = attributes },
	})
	rig.Must(f.Regulate(ctx, peer.Int(1)))
	car := r.Register(f, "car")
	o := r.Observe()
	federation := awaitFederation(r, o, 1)

	failures := rig.Must(o.RequestValues(ctx, federation, []peer.ObjectInstanceHandle{car, car + 1}))
	r.EvokeUntil(f, "the values are asked for", func() bool { return asked != nil })
	if len(failures) > 0 || !slices.Contains(asked, f.Speed) || !slices.Contains(asked, f.Note) {
		t.Errorf("it was asked for %v, and the failures are %v", asked, failures)
	}

	messages := make(chan monitor.Message, 1)
	retractions := make(chan monitor.Origin, 1)
	ready := make(chan struct{})
	watching, stop := context.WithCancel(ctx)
	done := make(chan error)
	go func() {
		done <- o.Watch(watching, monitor.Watcher{
			Ready:     func() { close(ready) },
			Retracted: func(_ uint64, origin monitor.Origin) { retractions <- origin },
			Message: func(m monitor.Message) error {
				messages <- m
				return nil
			},
		})
	}()
	<-ready
	r.Save(f, "start")
	sentAt := time.Now()
	retraction := r.Drive(f, car, 1, peer.At(peer.Int(5)))
	r.Check(f.Retract(retraction))
	before := <-messages
	retracted := <-retractions
	if before.Handle != car || before.Origin.Serial != retraction.Serial || retracted.Serial != retraction.Serial {
		t.Errorf("the update is %+v, and the retraction %+v", before, retracted)
	}
	if before.Origin.At.Sub(sentAt).Abs() > 5*time.Second || before.Origin.Peer != federation.Federates[0].Peer() {
		t.Errorf("the update of %v has the origin %+v", sentAt, before.Origin)
	}

	r.Restore(f, "start")
	r.Drive(f, car, 2)
	after := <-messages
	restoredAt := awaitFederation(r, o, 1).RestoredAt
	if before.Origin.Position >= restoredAt || after.Origin.Position < restoredAt {
		t.Errorf("the restore at %d is not between %+v and %+v", restoredAt, before.Origin, after.Origin)
	}
	stop()
	<-done
}
