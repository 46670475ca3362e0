package proxy_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
	"github.com/meshrti/meshrti/peer/proxy/service"
)

// A federate is its own proxy, and has an HTTP service compute an object's outputs.
func ExampleProxy_Offer() {
	ctx := context.Background()
	server := httptest.NewServer(service.Func(func(_ context.Context, call service.Call) ([][]byte, error) {
		return [][]byte{bytes.ToUpper(call.Inputs[0]), bytes.ToUpper(call.Inputs[1])}, nil
	}))
	defer server.Close()
	services := must(os.MkdirTemp("", "services"))
	defer func() { _ = os.RemoveAll(services) }()
	must(0, os.WriteFile(filepath.Join(services, "text.toml"), fmt.Appendf(nil, "url = %q", server.URL), 0o600))

	x := must(proxy.Open(ctx, proxy.Config{Services: services, Database: filepath.Join(services, "tenants.db")}))
	defer func() { _ = x.Close() }()
	federation := peer.Federation{Name: "cloud", Files: []string{"../testdata/microservice.xml"}}
	federate := must(peer.Join(ctx, federation, "alice", peer.Config{
		Settings: peer.Settings{Interface: "127.0.0.0/8", Domain: rand.Text(), Key: rand.Text()},
		Callbacks: peer.Callbacks{ReflectAttributeValues: func(m peer.Reflection) {
			for _, output := range m.Values.All() {
				fmt.Println(output.String())
			}
		}},
	}))
	defer func() { _ = federate.Close() }()
	must(0, x.Offer(ctx, federate))

	model, attributes, err := federate.ObjectClass("Model_microService", "addr_Model", "in_B", "in_A", "out_P", "out_Q")
	must(0, err)
	must(0, federate.PublishObjectClassAttributes(model, attributes))
	object := must(federate.RegisterObjectInstance(ctx, model, ""))
	must(federate.UpdateAttributeValues(ctx, object, []peer.AttributeValue{
		{Handle: attributes[0], Data: []byte("text.toml@shout")},
		{Handle: attributes[1], Data: []byte("hello")},
		{Handle: attributes[2], Data: []byte("world")},
	}))
	must(0, federate.Evoke(ctx))
	// Output:
	// HELLO
	// WORLD
}
