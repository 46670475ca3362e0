//go:build !linux

package gossip

import "context"

// adapterChanges returns a function that waits until the adapters may have changed, or ctx ends.
func adapterChanges(ctx context.Context) (await func()) {
	return func() { sleep(ctx, adapterPoll) }
}
