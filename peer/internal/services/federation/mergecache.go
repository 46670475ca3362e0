package federation

import (
	"slices"
	"sync"
	"weak"

	"github.com/meshrti/meshrti/omt"
)

// mergeCache remembers the last model that a peer merged. Most federates try to create their execution before
// they join it, and the snapshot then brings the same modules again. Several goroutines may use the cache at once.
type mergeCache struct {
	mu sync.Mutex
	// last is weak, so that a large model is not kept alive only for this.
	last weak.Pointer[omt.Model]
}

// merge is Merge, but returns the last result again if that was made of the same modules.
func (c *mergeCache) merge(model *omt.Model, modules []*omt.Module) (*omt.Model, error) {
	c.mu.Lock()
	last := c.last.Value()
	c.mu.Unlock()

	wanted := slices.Concat(model.Modules, missing(model, modules))
	if last != nil && sameTexts(textsOf(last.Modules), textsOf(wanted)) {
		return last, nil
	}

	merged, err := Merge(model, modules)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.last = weak.Make(merged)
	c.mu.Unlock()
	return merged, nil
}
