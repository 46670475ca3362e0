package peer_test

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
)

// actor is a federate with evoked callbacks, each of which it logs as one line.
type actor struct {
	*peer.Peer
	rig    *rig
	name   string
	handle peer.FederateHandle
	log    []string
	// last is the latest reflection, interaction or removal. Its views were valid only during the callback.
	last peer.Message
}

// connect starts an actor. Each of tweaks may change its configuration, and wrap its callbacks.
func (r *rig) connect(name string, tweaks ...func(*peer.Config)) *actor {
	a := &actor{rig: r, name: name}
	config := peer.Config{Callbacks: a.callbacks()}
	for _, tweak := range tweaks {
		tweak(&config)
	}
	a.Peer = r.Connect(config)
	return a
}

// connectOn is connect on a host that the test has made.
func (r *rig) connectOn(h host.Host, name string, tweaks ...func(*peer.Config)) *actor {
	a := &actor{rig: r, name: name}
	config := peer.Config{Host: h, Callbacks: a.callbacks(), Log: slog.New(slog.DiscardHandler)}
	for _, tweak := range tweaks {
		tweak(&config)
	}
	a.Peer = must(peer.Connect(config))
	return a
}

// join starts an actor in the world, which it creates if nobody has.
func (r *rig) join(name string, tweaks ...func(*peer.Config)) *actor {
	r.t.Helper()
	return r.joinTo(world, name, tweaks...)
}

// joinTo is join for another federation.
func (r *rig) joinTo(f peer.Federation, name string, tweaks ...func(*peer.Config)) *actor {
	r.t.Helper()
	a := r.connect(name, tweaks...)
	var err error
	a.handle, err = a.CreateAndJoin(r.ctx, f, peer.Federate{Name: name})
	r.ok(err)
	return a
}

func (a *actor) createAndJoin(ctx context.Context) error {
	return errOf(a.CreateAndJoin(ctx, world, peer.Federate{Name: a.name}))
}

// These are tweaks of an actor's configuration.

func savingIn(dir string) func(*peer.Config) {
	return func(c *peer.Config) { c.Settings.SaveDir = dir }
}

func graceOf(d time.Duration) func(*peer.Config) {
	return func(c *peer.Config) { c.Settings.Grace = d }
}

func longGrace(c *peer.Config) { c.Settings.Grace = time.Hour }

func outageOf(d time.Duration) func(*peer.Config) {
	return func(c *peer.Config) { c.Settings.Outage = d }
}

func limitedTo(bytes int) func(*peer.Config) { return func(c *peer.Config) { c.QueueLimit = bytes } }

func smallQueue(c *peer.Config) { c.QueueLimit = 64 << 10 }

func loggingTo(text *strings.Builder) func(*peer.Config) {
	return func(c *peer.Config) { c.Log = slog.New(slog.NewTextHandler(text, nil)) }
}

// callbacks logs the message callbacks as "discover Thing NAME", "reflect NAME Position=V @T",
// "receive Event Text=V @T" and "remove @T", and any other as its name and its arguments.
func (a *actor) callbacks() (c peer.Callbacks) {
	// Every callback gets the general logger first. Those of messages are replaced below.
	for field, value := range reflect.ValueOf(&c).Elem().Fields() {
		value.Set(reflect.MakeFunc(field.Type, func(arguments []reflect.Value) []reflect.Value {
			line := field.Name
			for _, argument := range arguments {
				line += " " + a.show(argument.Interface())
			}
			a.log = append(a.log, strings.TrimSpace(line))
			return nil
		}))
	}

	logMessage := func(line string, m peer.Message) {
		if m.Time.IsSet() {
			line += " @" + m.Time.String()
		}
		if m.Tag.Len() > 0 {
			line += " #" + m.Tag.String()
		}
		a.log = append(a.log, line)
		a.last = m
	}

	c.DiscoverObjectInstance = func(d peer.Discovery) {
		a.log = append(a.log, "discover "+must(a.Model()).ObjectClasses[d.Class-1].Name+" "+d.Name)
	}
	c.ReflectAttributeValues = func(m peer.Reflection) {
		line := "reflect " + a.show(m.Object)
		for h, v := range m.Values.All() {
			line += " " + must(a.Model()).Attributes[h-1].Name + "=" + v.String()
		}
		logMessage(line, m.Message)
	}

	c.ReceiveInteraction = func(m peer.Interaction) {
		line := "receive " + must(a.Model()).InteractionClasses[m.Class-1].Name
		for h, v := range m.Values.All() {
			line += " " + must(a.Model()).Parameters[h-1].Name + "=" + v.String()
		}
		logMessage(line, m.Message)
	}
	c.RemoveObjectInstance = func(m peer.Removal) { logMessage("remove", m.Message) }
	return c
}

// show prints objects and attributes by name, and bytes as text.
func (a *actor) show(argument any) string {
	switch v := argument.(type) {
	case peer.ObjectInstanceHandle:
		name, err := a.GetObjectInstanceName(v)
		if err == nil {
			return name
		}
	case []peer.AttributeHandle:
		names := make([]string, len(v))
		for i, h := range v {
			names[i] = must(a.Model()).Attributes[h-1].Name
		}
		return fmt.Sprint(names)
	case []byte:
		return string(v)
	}
	return fmt.Sprint(argument)
}

// takeCallbacks runs callbacks for quietTime, and returns and clears the log.
func (a *actor) takeCallbacks() []string {
	a.rig.t.Helper()
	a.rig.ok(errOf(a.EvokeMultipleCallbacks(a.rig.ctx, quietTime, time.Hour)))
	log := a.log
	a.log = nil
	return log
}

// awaitCallback runs callbacks up to the first that starts with prefix, and returns its line. Later ones stay waiting.
func (a *actor) awaitCallback(prefix string) string {
	a.rig.t.Helper()
	for range 1000 {
		a.log = nil
		a.rig.ok(errOf(a.EvokeCallback(a.rig.ctx, quietTime)))
		if len(a.log) > 0 && strings.HasPrefix(a.log[0], prefix) {
			line := a.log[0]
			a.log = nil
			return line
		}
	}
	a.rig.t.Fatalf("%s never got %s", a.name, prefix)
	return ""
}

// expect checks that exactly these callbacks have come since the last check, in this order.
func (a *actor) expect(want ...string) {
	a.rig.t.Helper()
	got := a.takeCallbacks()
	if !slices.Equal(got, want) {
		a.rig.t.Fatalf("%s got %q, want %q", a.name, got, want)
	}
	a.rig.evidence().noteExpected(want...)
}

// expectStarting is expect for a single callback, of which only the start is known.
func (a *actor) expectStarting(prefix string) {
	a.rig.t.Helper()
	got := a.takeCallbacks()
	if len(got) != 1 || !strings.HasPrefix(got[0], prefix) {
		a.rig.t.Fatalf("%s got %q, want one that starts with %q", a.name, got, prefix)
	}
	a.rig.evidence().noteExpected(prefix)
}

func expectAtEach(all []*actor, want ...string) {
	for _, a := range all {
		a.rig.t.Helper()
		a.expect(want...)
	}
}

// expectWaits checks the waits that Status lists, as they are printed.
func (a *actor) expectWaits(want string) {
	got := fmt.Sprint(a.Status().Waits)
	if got != want {
		a.rig.t.Helper()
		a.rig.t.Fatalf("%s waits for %s, want %s", a.name, got, want)
	}
}

// expectWaitsFor checks the names of the federates that the actor waits for.
func (a *actor) expectWaitsFor(want ...string) {
	a.rig.t.Helper()
	var got []string
	for _, w := range a.Status().Waits {
		got = append(got, w.Name)
	}
	if !slices.Equal(got, want) {
		a.rig.t.Fatalf("%s waits for %q, want %q", a.name, got, want)
	}
}

// declare publishes and subscribes to Thing, Event and Note.
func (a *actor) declare() *actor {
	r := a.rig
	all := []peer.AttributeHandle{position, label, noise}
	r.t.Helper()
	r.ok(a.PublishObjectClassAttributes(thing, all))
	r.ok(a.SubscribeObjectClassAttributes(thing, all))
	r.ok(a.PublishInteractionClass(event))
	r.ok(a.SubscribeInteractionClass(event))
	r.ok(a.PublishInteractionClass(note))
	r.ok(a.SubscribeInteractionClass(note))
	return a
}

// timeManaged makes the actor regulating and constrained, and clears its log.
func (a *actor) timeManaged(lookahead float64) *actor {
	a.rig.t.Helper()
	a.rig.ok(errOf(a.Regulate(a.rig.ctx, peer.Float(lookahead))))
	a.rig.ok(errOf(a.Constrain(a.rig.ctx)))
	a.log = nil
	return a
}

// register reserves a name, and registers an object under it.
func (a *actor) register(class peer.ObjectClassHandle, name string) peer.ObjectInstanceHandle {
	r := a.rig
	r.t.Helper()
	r.ok(a.ReserveNames(r.ctx, name))
	h, err := a.RegisterObjectInstance(r.ctx, class, name)
	r.ok(err)
	return h
}

// update updates one attribute.
func (a *actor) update(
	o peer.ObjectInstanceHandle, attribute peer.AttributeHandle, value string, options ...peer.SendOption,
) peer.RetractionHandle {
	a.rig.t.Helper()
	h, err := a.UpdateAttributeValues(a.rig.ctx, o, []peer.AttributeValue{{Handle: attribute, Data: []byte(value)}}, options...)
	a.rig.ok(err)
	return h
}

// send sends an Event.
func (a *actor) send(text string, options ...peer.SendOption) peer.RetractionHandle {
	a.rig.t.Helper()
	h, err := a.SendInteraction(a.rig.ctx, event, []peer.ParameterValue{{Handle: eventText, Data: []byte(text)}}, options...)
	a.rig.ok(err)
	return h
}

// sendNote sends a Note, which is never in timestamp order.
func (a *actor) sendNote(data []byte) error {
	return errOf(a.SendInteraction(a.rig.ctx, note, []peer.ParameterValue{{Handle: noteText, Data: data}}))
}

// sendNoteText sends a Note, and requires that to succeed.
func (a *actor) sendNoteText(text string) {
	a.rig.t.Helper()
	a.rig.ok(a.sendNote([]byte(text)))
}

// newStrip makes a region with a range of X alone.
func (a *actor) newStrip(lower, upper uint64) peer.RegionHandle {
	return must(a.NewRegion(alongX(lower, upper)))
}

// subscribeIn subscribes to Position in a region.
func (a *actor) subscribeIn(region peer.RegionHandle) peer.RegionHandle {
	a.rig.t.Helper()
	a.rig.ok(a.SubscribeObjectClassAttributesWithRegions(thing, positionIn(region)))
	return region
}

// registerIn registers a Thing whose Position is updated in a region.
func (a *actor) registerIn(name string, region peer.RegionHandle) peer.ObjectInstanceHandle {
	a.rig.ok(a.ReserveNames(a.rig.ctx, name))
	return must(a.RegisterObjectInstanceWithRegions(a.rig.ctx, thing, name, positionIn(region)))
}
