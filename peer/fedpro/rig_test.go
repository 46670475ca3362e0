package fedpro_test

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"log/slog"
	"net"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

//go:embed testdata/things.xml
var thingsXML string

var (
	things     = file("things.xml", thingsXML)
	federation = text("federation")
	reliable   = record(text("\x00\x00\x00\x01"))
	bestEffort = record(text("\x00\x00\x00\x02"))

	receiveOrder, timestampOrder = number(0), number(1)
	deleteObjects, leaveCleanly  = number(1), number(4)
)

func file(name, content string) value { return member(1, record(text(name), text(content))) }

// rig is a server on a domain of its own.
type rig struct {
	testing.TB
	config  fedpro.Config
	address string
	stop    context.CancelFunc
	seen    *seen
}

func settings(t testing.TB) peer.Settings {
	return peer.Settings{Interface: "127.0.0.1", Domain: rand.Text(), Key: "the key of these tests", SaveDir: t.TempDir()}
}

func serve(t testing.TB, config fedpro.Config, changes ...func(*fedpro.Server)) *rig {
	if config.Settings.Domain == "" {
		config.Settings = settings(t)
	}
	config.Address = "127.0.0.1:0"
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	server, err := fedpro.Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		change(server)
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return &rig{TB: t, config: config, address: server.Addr().String(), stop: stop, seen: &seen{}}
}

func (r *rig) dial() net.Conn {
	conn, err := net.Dial("tcp", r.address)
	if err != nil {
		r.Fatal(err)
	}
	return conn
}

func (r *rig) client() *client { return newClient(r.TB, r.dial(), r.seen) }

func (r *rig) connected() *client {
	c := r.client()
	c.call(message.Connect)
	return c
}

// resume drops the socket of f, and returns the last of its frames that the server had taken.
func (r *rig) resume(f *federate) (last frame.Number) {
	_ = f.conn.Close()
	f.use(r.dial())
	f.write(frame.Append(nil, frame.Header{Number: frame.None, Session: f.id, Type: frame.Resume}, nil, uint32(f.received), 0))
	_, status := f.read()
	if frame.Word(status, 0) != 0 {
		r.Fatalf("resume status %x", status)
	}
	return frame.Number(frame.Word(status, 1))
}

// federate is a joined client, with the handles of things.xml.
type federate struct {
	*client
	self, thing, size, sizes, poke, force value
}

func (c *client) join(name string) *federate {
	c.Helper()
	f := &federate{client: c}
	f.self = c.call(message.JoinFederationExecutionWithName, text(name), text("type"), federation).field(1)
	f.thing = c.call(message.GetObjectClassHandle, text("Thing"))
	f.size = c.call(message.GetAttributeHandle, f.thing, text("Size"))
	f.sizes = set(f.size)
	f.poke = c.call(message.GetInteractionClassHandle, text("Poke"))
	f.force = c.call(message.GetParameterHandle, f.poke, text("Force"))
	return f
}

func (c *client) create() *client {
	c.Helper()
	c.call(message.CreateFederationExecution, federation, things)
	return c
}

func (r *rig) pair() (a, b *federate) {
	a = r.connected().create().join("a")
	return a, r.connected().join("b")
}

// meet makes all that either federate did so far take effect at the other.
func meet(a, b *federate) {
	a.Helper()
	label := text(rand.Text())
	a.call(message.RegisterFederationSynchronizationPoint, label, tag)
	a.hears(message.SynchronizationPointRegistrationSucceeded, label)
	for _, f := range []*federate{a, b} {
		f.hears(message.AnnounceSynchronizationPoint, label, tag)
		f.call(message.SynchronizationPointAchieved, label, yes)
	}
	a.hears(message.FederationSynchronized, label, set())
	b.hears(message.FederationSynchronized, label, set())
}

// share returns an object of the owner's that the other has discovered.
func share(owner, other *federate) (object value) {
	owner.Helper()
	owner.call(message.PublishObjectClassAttributes, owner.thing, owner.sizes)
	other.call(message.SubscribeObjectClassAttributes, other.thing, other.sizes)
	object = owner.call(message.RegisterObjectInstance, owner.thing)
	other.hears(message.DiscoverObjectInstance, object, other.thing, owner.call(message.GetObjectInstanceName, object), owner.self)
	meet(owner, other)
	return object
}

func (f *federate) sized(s string) value  { return set(record(f.size, text(s))) }
func (f *federate) forced(s string) value { return set(record(f.force, text(s))) }
