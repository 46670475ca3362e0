package messages

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// preload is called for each message in its turn. Once in a batch, it brings the objects of the next updates into
// the processor's caches, which is much quicker than waiting for each object by itself.
func (v *receiver) preload() {
	if v.preloaded > 0 {
		v.preloaded--
		return
	}

	handles := make([]hla.ObjectInstanceHandle, 0, objects.PreloadBatch)
	seen := 0
	for kind, body := range v.part.queue.Upcoming() {
		if bus.Record(kind) == bus.RecordUpdate {
			subject := record.HeaderOf(body).Subject
			handles = append(handles, hla.ObjectInstanceHandle(subject))
		}
		if body != nil {
			v.preloaded++
		}
		seen++
		if seen == objects.PreloadBatch {
			break
		}
	}
	v.part.objects.Preload(handles)
}
