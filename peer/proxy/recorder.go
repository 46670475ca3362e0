package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

const (
	recordInterval = 100 * time.Millisecond
	recordTimeout  = 10 * time.Second
	// mostNoted bounds the tenants that are remembered as written. Forgetting one only repeats a write.
	mostNoted = 1 << 20
	// mostWaiting bounds the tenants that wait for a database which is down. Others are noted at a later call.
	mostWaiting = 1 << 20
	// perCommit keeps a commit well within recordTimeout, however long the backlog.
	perCommit = 5000
)

type run struct {
	federation string
	peer.MicroserviceRun
}

type tenantKey struct{ execution, instance uint64 }

// recorder writes tenants in batches. An id needs no database, so no call waits for it.
type recorder struct {
	store *tenants.Store
	quit  context.CancelFunc
	ended chan struct{}

	mu      sync.Mutex
	noted   map[tenantKey]bool
	pending map[run][]tenants.Tenant
	// waiting counts the tenants that are pending or being written.
	waiting int
}

func startRecorder(store *tenants.Store, log *slog.Logger) *recorder {
	ctx, quit := context.WithCancel(context.Background())
	r := &recorder{
		store:   store,
		quit:    quit,
		ended:   make(chan struct{}),
		noted:   map[tenantKey]bool{},
		pending: map[run][]tenants.Tenant{},
	}
	go r.keepWriting(ctx, log)
	return r
}

// keepWriting writes at intervals until ctx ends. Of several failures in a row, it logs only the first.
func (r *recorder) keepWriting(ctx context.Context, log *slog.Logger) {
	defer close(r.ended)
	failing := false
	for {
		if err := bystander.Sleep(ctx, recordInterval); err != nil {
			return
		}
		err := r.write()
		if err != nil && !failing {
			log.Error("tenants are not being recorded; trying again", "cause", err)
		}
		failing = err != nil
	}
}

// note queues a tenant for the next write, unless it was queued before or too many are waiting.
func (r *recorder) note(in run, tenant tenants.Tenant) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := tenantKey{execution: in.Execution, instance: tenant.Instance}
	if r.noted[key] || r.waiting >= mostWaiting {
		return
	}
	if len(r.noted) == mostNoted {
		clear(r.noted)
	}
	r.noted[key] = true
	r.pending[in] = append(r.pending[in], tenant)
	r.waiting++
}

// write records the pending tenants. Those that it could not record stay pending.
func (r *recorder) write() (failures error) {
	r.mu.Lock()
	batches := r.pending
	r.pending = map[run][]tenants.Tenant{}
	r.mu.Unlock()
	for in, batch := range batches {
		written, err := r.writeAll(in, batch)
		r.mu.Lock()
		r.waiting -= written
		if err != nil {
			err = fmt.Errorf("recording %d tenants of %q: %w", len(batch)-written, in.federation, err)
			failures = errors.Join(failures, err)
			r.pending[in] = append(batch[written:], r.pending[in]...)
		}
		r.mu.Unlock()
	}
	return failures
}

func (r *recorder) writeAll(in run, all []tenants.Tenant) (written int, err error) {
	for batch := range slices.Chunk(all, perCommit) {
		if err := r.commit(in, batch); err != nil {
			return written, err
		}
		written += len(batch)
	}
	return written, nil
}

func (r *recorder) commit(in run, batch []tenants.Tenant) error {
	ctx, cancel := context.WithTimeout(context.Background(), recordTimeout)
	defer cancel()
	// Another proxy's offer, or a restore, may have set the run since this one's offer.
	if _, err := r.store.RecordRun(ctx, in.federation, in.Execution, in.Number); err != nil {
		return err
	}
	return r.store.RecordTenants(ctx, in.Execution, batch...)
}

func (r *recorder) stop() error {
	r.quit()
	<-r.ended
	return r.write()
}
