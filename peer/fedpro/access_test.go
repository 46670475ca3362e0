package fedpro_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/internal/base/localuser/nobody"
)

func TestAnotherUserOfTheHostIsRefusedByDefault(t *testing.T) {
	t.Parallel()
	r := serve(t, fedpro.Config{})
	other := newClient(t, nobody.Dial(t, r.address), r.seen)
	other.raises("Unauthorized: does not come from the user who runs this server", message.Connect)
	other.raises("NotConnected", message.CreateFederationExecution, federation, things)
	r.connected().create().join("own")
}

func TestAnotherUserOfTheHostGetsInWithThePassword(t *testing.T) {
	t.Parallel()
	r := serve(t, fedpro.Config{Password: password})
	other := newClient(t, nobody.Dial(t, r.address), r.seen)
	other.call(message.ConnectWithConfiguration, record(absent, absent, text("password="+password)))
	other.create().join("other")
}
