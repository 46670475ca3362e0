package gossip

import (
	"context"
	"sync"
	"time"
)

// adapterPoll is how often the adapters are listed where the system does not report their changes.
const adapterPoll = time.Second

// adapterWatcher lists the adapters for all the nodes of the process. It runs while it has subscribers.
var adapterWatcher struct {
	sync.Mutex
	subscribers map[chan []adapter]bool
	stop        context.CancelFunc
}

// watchAdapters returns a channel that gets the list of adapters now and whenever it may have changed.
// A list that was not taken is replaced by the next.
func watchAdapters() (lists chan []adapter, unsubscribe func()) {
	w := &adapterWatcher
	w.Lock()
	defer w.Unlock()
	if len(w.subscribers) == 0 {
		ctx, stop := context.WithCancel(context.Background())
		w.subscribers = map[chan []adapter]bool{}
		w.stop = stop
		go publishAdapters(ctx, adapterChanges(ctx))
	}
	lists = make(chan []adapter, 1)
	w.subscribers[lists] = true
	adapters, err := listAdapters(false)
	if err == nil {
		lists <- adapters
	}
	return lists, func() {
		w.Lock()
		defer w.Unlock()
		delete(w.subscribers, lists)
		if len(w.subscribers) == 0 {
			w.stop()
		}
	}
}

func publishAdapters(ctx context.Context, awaitChange func()) {
	for awaitChange(); ctx.Err() == nil; awaitChange() {
		// A listing fails when files run out, and the change must not be missed for that.
		for publishOnce() != nil && sleep(ctx, adapterPoll) {
		}
		// Changes come in bursts, and one more listing covers the rest of this one.
		sleep(ctx, tick)
	}
}

func publishOnce() error {
	w := &adapterWatcher
	w.Lock()
	defer w.Unlock()
	adapters, err := listAdapters(false)
	if err != nil {
		return err
	}
	for lists := range w.subscribers {
		select {
		case <-lists:
		default:
		}
		lists <- adapters
	}
	return nil
}
