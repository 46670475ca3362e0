package peer

import (
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
)

// ConnectAs is Connect for a peer that pretends to be of another build.
func ConnectAs(config Config, build federation.Build) (*Peer, error) { return connectAs(config, build) }

// Inside runs use under the lock with the execution that p has joined, so that a test can do what another build would.
func Inside(p *Peer, use func(*core.Execution)) error {
	return p.core.Query(nil, func(x *core.Execution) error {
		use(x)
		return nil
	})
}
