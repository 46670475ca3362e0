package fedpro_test

import (
	"archive/zip"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

const password = "sixteen characters"

func TestListenRefuses(t *testing.T) {
	// An address for documentation, which no adapter has: the refusal must come before any attempt to listen.
	const outside = "192.0.2.1:0"
	for want, config := range map[string]fedpro.Config{
		"needs both TLS and a password": {Address: outside, Password: password},
		"is not a loopback address":     {Address: outside, TLS: &tls.Config{}},
		"at least 16 characters":        {Password: "short"},
		"no comma":                      {Password: password + ",more"},
		"the FOM folder":                {FOMDir: filepath.Join(t.TempDir(), "missing")},
		"negative":                      {Resume: -1},
		"ports":                         {Settings: peer.Settings{Interface: "127.0.0.1", Ports: "many"}},
	} {
		if _, err := fedpro.Listen(config); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTLSAndPassword(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // only for its certificate
	defer issuer.Close()
	r := serve(t, fedpro.Config{TLS: &tls.Config{Certificates: issuer.TLS.Certificates}, Password: password})
	trust := issuer.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	trust.ServerName = "127.0.0.1"
	credentials := func(s string) value {
		return record(text("HLAplainTextPassword"), text("\x00\x00\x00"+string(rune(len(s)))+"\x00"+strings.Join(strings.Split(s, ""), "\x00")))
	}
	c := newClient(t, tls.Client(r.dial(), trust), r.seen)
	c.raises("Unauthorized: needs an HLAplainTextPassword", m.Connect)
	c.raises("Unauthorized: wrong password", m.ConnectWithCredentials, credentials(password+"s"))
	c.raises("Unauthorized: wrong password", m.ConnectWithConfiguration, record(absent, absent, text("password=")))
	c.raises("NotConnected", m.CreateFederationExecution, federation, things)
	c.call(m.ConnectWithCredentials, credentials(password))
	c.call(m.Disconnect)
	c.call(m.ConnectWithConfiguration, record(absent, absent, text("a=b\npassword="+password+",c=d")))
	c.create().join("f")

	plain := r.dial()
	defer func() { _ = plain.Close() }()
	if _, err := plain.Write(frame.Append(nil, frame.Header{Type: frame.NewSession}, nil, 1)); err != nil {
		t.Fatal(err)
	}
	if h, _, err := frame.NewReader(plain).Next(100); err == nil {
		t.Errorf("a client without TLS got %+v", h)
	}
}

func zipped(t *testing.T, contents ...string) value {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for i, content := range contents {
		entry, err := w.Create(strconv.Itoa(i) + ".xml")
		if err == nil {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return member(2, text(archive.String()))
}

func TestModules(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	folder := filepath.Join(top, "foms")
	outside := filepath.Join(top, "outside.xml")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(outside, []byte(thingsXML), 0o600),
		os.WriteFile(filepath.Join(folder, "things.xml"), []byte(thingsXML), 0o600)); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(outside, filepath.Join(folder, "link.xml")) // Windows may refuse, and the name is then just missing
	var fetched atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Store(true) }))
	defer web.Close()

	named := func(name string) value { return member(3, text(name)) }
	c := serve(t, fedpro.Config{FOMDir: folder}).connected()
	for _, name := range []string{"../outside.xml", outside, "file://" + outside, "link.xml", web.URL + "/things.xml", ".", ""} {
		c.raises("CouldNotOpenFOM: no file in the server's FOM folder", m.CreateFederationExecution, federation, named(name))
	}
	if fetched.Load() {
		t.Error("a URL was fetched")
	}
	for exception, module := range map[string]value{
		"CouldNotOpenFOM: neither content nor a name": record(),
		"CouldNotOpenFOM: not a valid zip":            member(2, text("PK")),
		"CouldNotOpenFOM: one file, not 2":            zipped(t, thingsXML, thingsXML),
		"ErrorReadingFOM: too large":                  zipped(t, strings.Repeat(" ", omt.MaxFileSize+1)),
		"ErrorReadingFOM: cut.xml":                    file("cut.xml", thingsXML[:200]),
	} {
		c.raises(exception, m.CreateFederationExecution, federation, module)
	}
	c.raises("ErrorReadingMIM", m.CreateFederationExecutionWithMIM, federation, set(things), file("cut.xml", "<"))
	c.raises("DesignatorIsHLAstandardMIM", m.CreateFederationExecutionWithMIM, federation, set(things), named("HLAstandardMIM"))
	c.raises("CouldNotCreateLogicalTimeFactory", m.CreateFederationExecutionWithTime, federation, things, text("Sundial"))
	c.call(m.CreateFederationExecutionWithModules, federation, set(named("things.xml"), zipped(t, thingsXML)))
	c.join("f")
	serve(t, fedpro.Config{}).connected().raises("CouldNotOpenFOM: has no FOM folder", m.CreateFederationExecution, federation, named("testdata/things.xml"))
}

func TestEvolvedClient(t *testing.T) {
	t.Parallel()
	r := serve(t, fedpro.Config{})
	a := r.connected().create().join("a")
	c := r.client()
	c.call(m.ConnectWithConfiguration, record(absent, absent, text("API.version=IEEE 1516-2010\nother=1")))
	conflicting := file("other.xml", strings.Replace(thingsXML, "<upperBound>100", "<upperBound>200", 1))
	c.raises("InconsistentFDD", m.JoinFederationExecutionWithModules, text("type"), federation, set(conflicting))
	r.connected().raises("InconsistentFOM", m.JoinFederationExecutionWithModules, text("type"), federation, set(conflicting))
	b := c.join("b")
	b.raises("InvalidTransportationType", m.GetTransportationTypeName, record())

	a.call(m.PublishObjectClassAttributes, a.thing, a.sizes)
	b.call(m.SubscribeObjectClassAttributes, b.thing, b.sizes)
	object := a.call(m.RegisterObjectInstance, a.thing)
	b.hears(m.DiscoverObjectInstance, object, b.thing, a.call(m.GetObjectInstanceName, object))
	privilege := b.call(m.GetAttributeHandle, b.thing, text("HLAprivilegeToDeleteObject"))
	b.call(m.QueryAttributeOwnership, object, set(privilege, b.size))
	b.hears(m.InformAttributeOwnership, object, set(privilege), a.self)
	b.hears(m.InformAttributeOwnership, object, b.sizes, a.self)
	b.call(m.FlushQueueRequest, at(3))
	b.hears(m.TimeAdvanceGrant, at(3))
	dismiss(a, b)
	b.next(m.ConnectionLost)
}

func TestIntegerTimeIsExact(t *testing.T) {
	t.Parallel()
	c := serve(t, fedpro.Config{}).connected()
	c.call(m.CreateFederationExecutionWithTime, federation, things, text("HLAinteger64Time"))
	c.join("f").call(m.TimeAdvanceRequest, integer(1<<62+1))
	c.hears(m.TimeAdvanceGrant, integer(1<<62+1))
}

func TestMalformedCallChangesNothing(t *testing.T) {
	t.Parallel()
	f := serve(t, fedpro.Config{}).connected().create().join("f")
	f.raises("RTIinternalError: malformed", m.PublishObjectClassAttributes, f.thing, text(f.sizes.data+"\x0a\x7f"))
	f.raises("RTIinternalError: more than 1048576 elements", m.PublishObjectClassAttributes, f.thing, text(strings.Repeat("\x0a\x00", 1<<20+1)))
	f.raises("ObjectClassNotPublished", m.RegisterObjectInstance, f.thing)
	f.raises("RTIinternalError: no call numbered 179", m.LastCall+1)
	for kind := m.CreateFederationExecution; kind <= m.LastCall; kind++ {
		if n, response := f.exchange(request(kind)); n != m.Exception && n != int(kind)+1 {
			t.Errorf("call %d without arguments: response %d: %v", kind, n, response)
		}
	}
}

// Each end is on its own server. The sender's socket drops with calls in flight, and the receiver's with callbacks.
func TestPipelinedUpdatesSurviveDrops(t *testing.T) {
	t.Parallel()
	one := serve(t, fedpro.Config{Resume: time.Minute})
	two := serve(t, one.config)
	a := one.connected().create().join("a")
	b := two.connected().join("b")
	object := share(a, b)
	const count = 3000
	first := a.sent
	for a.sent < first+count {
		var batch []byte
		for range min(500, first+count-a.sent) {
			batch = a.appendCall(batch, request(m.UpdateAttributeValues, object, a.sized(strconv.Itoa(int(a.sent-first))), tag))
		}
		a.write(batch)
		a.read()
		a.sent = one.resume(a)
	}
	for i := range count {
		if i%1000 == 500 {
			two.resume(b)
		}
		b.hears(m.ReflectAttributeValues, object, a.sized(strconv.Itoa(i)), tag, reliable, a.self)
	}
}

func TestVanishedClientIsResignedByItsDirective(t *testing.T) {
	t.Parallel()
	r := serve(t, fedpro.Config{Resume: 10 * time.Millisecond})
	a, b := r.pair()
	deleted := share(a, b)
	a.call(m.SetAutomaticResignDirective, deleteObjects)
	_ = a.conn.Close()
	if got := b.next(m.RemoveObjectInstance).field(1); got != deleted {
		t.Errorf("%v was removed, want %v", got, deleted)
	}

	c := r.connected().join("c")
	kept := share(c, b)
	b.call(m.PublishObjectClassAttributes, b.thing, b.sizes)
	c.call(m.SetAutomaticResignDirective, number(0))
	c.write(make([]byte, frame.HeaderSize))
	c.next(m.ConnectionLost)
	b.next(m.RequestAttributeOwnershipAssumption)
	b.returns(b.thing, m.GetKnownObjectClassHandle, kept)
}

func TestClientThatStopsReadingHarmsNoOther(t *testing.T) {
	t.Parallel()
	r := serve(t, fedpro.Config{})
	a, deaf := r.pair()
	object := share(a, deaf)
	update := request(m.UpdateAttributeValues, object, a.sized(strings.Repeat("x", 1<<20)), tag)
	for sent := 0; ; sent++ {
		a.succeeds(m.UpdateAttributeValues, update)
		if n, _ := a.exchange(request(m.GetFederateHandle, text("b"))); n == m.Exception {
			return
		}
		if sent == 1000 {
			t.Fatal("the client is still joined, with a gigabyte unread")
		}
	}
}

// Java clients send a null name as an empty one.
func TestOddArguments(t *testing.T) {
	t.Parallel()
	c := serve(t, fedpro.Config{}).connected()
	c.raises("RTIinternalError: name", m.CreateFederationExecution, absent, things)
	f := c.create().join("f")
	f.raises("RTIinternalError: label", m.RegisterFederationSynchronizationPoint, absent, tag)
	f.raises("RTIinternalError: label", m.RegisterFederationSynchronizationPointWithSet, text(" "), tag, set(f.self))
	f.raises("LogicalTimeAlreadyPassed", m.NextMessageRequest, at(-1))
	f.returns(f.call(m.GetAttributeHandle, f.thing, text("HLAprivilegeToDeleteObject")), m.GetAttributeHandle, f.thing, text("HLAprivilegeToDelete"))
}
