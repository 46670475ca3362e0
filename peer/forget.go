package peer

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/internal/core"
)

// LocalDeleteObjectInstance makes an object unknown to this federate alone.
// It is discovered afresh, at once if the federate still subscribes to it.
func (p *Peer) LocalDeleteObjectInstance(object ObjectInstanceHandle) error {
	return p.core.Do("localDeleteObjectInstance", func(x *core.Execution) error {
		x.Supply(object)
		o, err := x.Objects.Known(object)
		if err == nil {
			err = x.Ownership.CheckNotAcquiring(o)
		}
		switch {
		case err != nil:
			return err
		case o.Holdings.Includes(x.Self.Handle):
			return fmt.Errorf("%w: those of %q", ErrFederateOwnsAttributes, o.Name())
		case o.Deleted:
			x.Objects.Drop(o)
		default:
			x.Objects.Forget(o)
		}
		return nil
	})
}
