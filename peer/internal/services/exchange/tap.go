package exchange

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// tap shows observers a message that was sent. The object is nil for a plain interaction.
func tap[H hla.Member](t *observe.Tap, act observe.Act, class uint32, o *objects.Object, options *Options, values []hla.Value[H]) {
	h := observe.Head{Act: act, Class: class, Time: options.Time, Tag: options.Tag}
	if o != nil && t.Room > 0 {
		h.Object = o.Name()
	}
	observe.Copy(t, h, values)
}
