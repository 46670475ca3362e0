package logs

import (
	"context"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// OnHost returns the tasks of a host. Flush their queue before the host is closed.
func OnHost(h host.Host) Tasks { return hostTasks{h} }

type hostTasks struct{ host.Host }

func (h hostTasks) Sleep(d time.Duration) {
	h.NewParker().Park(context.Background(), h.Now()+d, false)
}
