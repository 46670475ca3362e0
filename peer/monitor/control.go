package monitor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/bystander"
	"github.com/meshrti/meshrti/peer/internal/observe"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// SetPaused holds or releases every time advance of a federation, and returns once that is in effect.
// A pause outlasts the observer. If ctx ends first, the change may still come about.
func (o *Observer) SetPaused(ctx context.Context, f *Federation, paused bool) error {
	topic := observe.TopicResume
	if paused {
		topic = observe.TopicPause
	}
	if _, err := o.askAny(ctx, f.answering(), topic, f.Execution); err != nil {
		return err
	}
	return o.await(ctx, f, func(f *Federation) bool {
		return !slices.ContainsFunc(f.Federates, func(m *Federate) bool { return !m.Silent && m.paused != paused })
	})
}

// Evict removes a federate as if it had crashed, and returns once the others have.
func (o *Observer) Evict(ctx context.Context, f *Federation, name string) error {
	m := find(f.Federates, func(m *Federate) bool { return m.Name == name })
	if m == nil {
		return fmt.Errorf("%w: %q has no federate %q", peer.ErrNameNotFound, f.Name, name)
	}
	// One that still answers ends its own membership, which needs no quorum.
	asked := []gossip.Peer{m.peer}
	if m.Silent {
		asked = f.answering()
	}
	var handle wire.Buffer
	handle.Uint(uint64(m.Handle))
	inquiries, err := o.askEach(ctx, asked, observe.TopicEvict, f.Execution, handle.B)
	if err != nil {
		return err
	}
	for _, q := range inquiries {
		if err = q.Err; err == nil {
			return o.await(ctx, f, func(f *Federation) bool { return f.byHandle[m.Handle] == nil })
		}
	}
	return fmt.Errorf("cannot evict %q: %w", name, err)
}

// await surveys until done holds or the federation has ended.
func (o *Observer) await(ctx context.Context, f *Federation, done func(*Federation) bool) error {
	for {
		s, err := o.glance(ctx)
		if err == nil {
			if f = s.byID(f.Execution); f == nil || done(f) {
				return nil
			}
			err = bystander.Sleep(ctx, 20*time.Millisecond)
		}
		if err != nil {
			reasons := []string{"it was asked for, but is not yet in effect"}
			for _, h := range f.Holdups {
				reasons = append(reasons, h.Text)
			}
			return fmt.Errorf("%w: %s", err, strings.Join(reasons, "; "))
		}
	}
}
