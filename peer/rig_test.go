package peer_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The federation of most tests, and its handles.
var (
	worldModule = must(omt.ReadFile("testdata/world.xml"))
	world       = peer.Federation{Name: "world", Modules: []*omt.Module{worldModule}}
	worldModel  = must(omt.Standard().Merge(worldModule))

	thing    = must(worldModel.ObjectClass("Thing")).Handle
	vehicle  = must(worldModel.ObjectClass("Vehicle")).Handle
	position = must(worldModel.ObjectClasses[thing-1].Attribute("Position")).Handle // reliable, timestamp order
	label    = must(worldModel.ObjectClasses[thing-1].Attribute("Label")).Handle    // reliable, receive order
	noise    = must(worldModel.ObjectClasses[thing-1].Attribute("Noise")).Handle    // best effort, timestamp order
	fuel     = must(worldModel.ObjectClasses[vehicle-1].Attribute("Fuel")).Handle

	event     = must(worldModel.InteractionClass("Event")).Handle // timestamp order
	blast     = must(worldModel.InteractionClass("Blast")).Handle
	note      = must(worldModel.InteractionClass("Note")).Handle // receive order
	eventText = must(worldModel.InteractionClasses[event-1].Parameter("Text")).Handle
	force     = must(worldModel.InteractionClasses[blast-1].Parameter("Force")).Handle
	noteText  = must(worldModel.InteractionClasses[note-1].Parameter("Text")).Handle

	dimX = must(worldModel.Dimension("X")).Handle
	dimY = must(worldModel.Dimension("Y")).Handle
)

// Sets of its attributes.
var (
	justPosition  = attributeSet(position)
	justLabel     = attributeSet(label)
	justFuel      = attributeSet(fuel)
	justPrivilege = attributeSet(peer.PrivilegeToDelete)
	labelAndPlace = attributeSet(position, label)
)

func attributeSet(handles ...peer.AttributeHandle) []peer.AttributeHandle { return handles }

// worldPlus is the world with one more module of testdata.
func worldPlus(file string) peer.Federation {
	return peer.Federation{Name: "world", Modules: []*omt.Module{worldModule, must(omt.ReadFile("testdata/" + file))}}
}

var (
	lan   = testnet.Faults{Delay: 50 * time.Microsecond, Jitter: 20 * time.Microsecond}
	lossy = testnet.Faults{Loss: 0.05, Duplicate: 0.02, Reorder: 0.05, Delay: 50 * time.Microsecond, Jitter: 100 * time.Microsecond}
)

// rig is a simulated network with helpers that fail the test on any error.
type rig struct {
	*testnet.Net
	t   testing.TB
	ctx context.Context
}

func simulate(t *testing.T, seed uint64, faults testnet.Faults, body func(*rig)) {
	t.Helper()
	testnet.Simulate(t, seed, faults, func(n *testnet.Net) { body(&rig{n, t, context.Background()}) })
}

// scenario runs body on a clean network, and on a few lossy ones.
func scenario(t *testing.T, body func(*rig)) {
	t.Helper()
	t.Run("clean", func(t *testing.T) { simulate(t, 1, lan, body) })
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("lossy seed ", seed), func(t *testing.T) { simulate(t, seed, lossy, body) })
	}
}

func (r *rig) ok(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r *rig) fails(err, want error) {
	if !errors.Is(err, want) {
		r.t.Helper()
		r.t.Fatalf("got error %v, want %v", err, want)
	}
	r.evidence().noteRefusal(err, want)
}

// gives checks a service's result.
func gives[T comparable](r *rig, want T) func(T, error) {
	return func(got T, err error) {
		r.t.Helper()
		if err != nil || got != want {
			r.t.Fatalf("got %v and error %v, want %v", got, err, want)
		}
	}
}

func (r *rig) deeplyEqual(got, want any) {
	if !reflect.DeepEqual(got, want) {
		r.t.Helper()
		r.t.Fatalf("got %v, want %v", got, want)
	}
}

// errOf drops a service's result.
func errOf[T any](_ T, err error) error { return err }

// actor is a federate with evoked callbacks, each of which it logs as one line.
type actor struct {
	*peer.Peer
	rig    *rig
	name   string
	handle peer.FederateHandle
	log    []string
	// last is the latest reflection, interaction or removal, without its views.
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

func (r *rig) join(name string, tweaks ...func(*peer.Config)) *actor {
	r.t.Helper()
	return r.joinTo(world, name, tweaks...)
}

func (r *rig) joinTo(f peer.Federation, name string, tweaks ...func(*peer.Config)) *actor {
	r.t.Helper()
	a := r.connect(name, tweaks...)
	var err error
	a.handle, err = a.CreateAndJoin(r.ctx, f, peer.Federate{Name: name})
	r.ok(err)
	return a
}

// callbacks logs the message callbacks as "discover Thing NAME", "reflect NAME Position=V @T",
// "receive Event Text=V @T" and "remove @T", and any other as its name and its arguments.
func (a *actor) callbacks() (c peer.Callbacks) {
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
		if name, err := a.GetObjectInstanceName(v); err == nil {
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

// quietTime is long enough for any exchange to finish, with repairs.
const quietTime = 500 * time.Millisecond

// take runs callbacks for quietTime, and returns and clears the log.
func (a *actor) take() []string {
	a.rig.t.Helper()
	a.rig.ok(errOf(a.EvokeMultipleCallbacks(a.rig.ctx, quietTime, time.Hour)))
	log := a.log
	a.log = nil
	return log
}

// expect checks that exactly these callbacks have come since the last check, in this order.
func (a *actor) expect(want ...string) {
	a.rig.t.Helper()
	if got := a.take(); !slices.Equal(got, want) {
		a.rig.t.Fatalf("%s got %q, want %q", a.name, got, want)
	}
	a.rig.evidence().noteExpected(want...)
}

// expectStarting is expect for a single callback, of which only the start is known.
func (a *actor) expectStarting(prefix string) {
	a.rig.t.Helper()
	if got := a.take(); len(got) != 1 || !strings.HasPrefix(got[0], prefix) {
		a.rig.t.Fatalf("%s got %q, want one that starts with %q", a.name, got, prefix)
	}
	a.rig.evidence().noteExpected(prefix)
}

// settle lets subscriptions and registrations spread, and clears the logs.
func (r *rig) settle(actors ...*actor) {
	r.t.Helper()
	r.Sleep(quietTime)
	for _, a := range actors {
		a.take()
	}
}

// declare publishes and subscribes to Thing, Event and Note.
func (a *actor) declare() *actor {
	r := a.rig
	all := []peer.AttributeHandle{position, label, noise}
	r.t.Helper()
	r.ok(errors.Join(
		a.PublishObjectClassAttributes(thing, all), a.SubscribeObjectClassAttributes(thing, all),
		a.PublishInteractionClass(event), a.SubscribeInteractionClass(event),
		a.PublishInteractionClass(note), a.SubscribeInteractionClass(note)))
	return a
}

// timed makes the actor regulating and constrained, and clears its log.
func (a *actor) timed(lookahead float64) *actor {
	a.rig.t.Helper()
	a.rig.ok(errOf(a.Regulate(a.rig.ctx, peer.Float(lookahead))))
	a.rig.ok(errOf(a.Constrain(a.rig.ctx)))
	a.log = nil
	return a
}

func (a *actor) register(class peer.ObjectClassHandle, name string) peer.ObjectInstanceHandle {
	r := a.rig
	r.t.Helper()
	r.ok(a.ReserveNames(r.ctx, name))
	h, err := a.RegisterObjectInstance(r.ctx, class, name)
	r.ok(err)
	return h
}

func (a *actor) update(o peer.ObjectInstanceHandle, attribute peer.AttributeHandle, value string, options ...peer.SendOption) peer.RetractionHandle {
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

func at(t float64) peer.SendOption { return peer.At(peer.Float(t)) }
