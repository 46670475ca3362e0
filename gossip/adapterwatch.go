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
	watcher := &adapterWatcher
	watcher.Lock()
	defer watcher.Unlock()
	if len(watcher.subscribers) == 0 {
		ctx, stop := context.WithCancel(context.Background())
		watcher.subscribers = map[chan []adapter]bool{}
		watcher.stop = stop
		awaitChange := adapterChanges(ctx)
		go publishAdapters(ctx, awaitChange)
	}

	lists = make(chan []adapter, 1)
	watcher.subscribers[lists] = true
	adapters, err := listAllAdapters()
	if err == nil {
		lists <- adapters
	}

	return lists, func() {
		watcher.Lock()
		defer watcher.Unlock()
		delete(watcher.subscribers, lists)
		if len(watcher.subscribers) == 0 {
			watcher.stop()
		}
	}
}

func publishAdapters(ctx context.Context, awaitChange func()) {
	for {
		awaitChange()
		if ctx.Err() != nil {
			return
		}
		publishWithRetries(ctx)
		// Changes come in bursts, and one more listing covers the rest of this one.
		sleep(ctx, tick)
	}
}

// publishWithRetries keeps trying, because a listing fails when files run out and the change must not be missed for that.
func publishWithRetries(ctx context.Context) {
	for ctx.Err() == nil {
		err := publishOnce()
		if err == nil {
			return
		}
		sleep(ctx, adapterPoll)
	}
}

func publishOnce() error {
	watcher := &adapterWatcher
	watcher.Lock()
	defer watcher.Unlock()
	adapters, err := listAllAdapters()
	if err != nil {
		return err
	}

	for lists := range watcher.subscribers {
		select {
		case <-lists:
		default:
		}
		lists <- adapters
	}
	return nil
}
