package service_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
)

// With these properties an Ice 3.7 server does as 3.8 does by default after 60 s: it aborts a
// connection from which it has read nothing, even during a call.
func TestAnIceCallOutlastsTheServersIdleCheck(t *testing.T) {
	t.Parallel()
	port, _ := testserver.Ice(t, "0", "--Ice.ACM.Server.Timeout=1", "--Ice.ACM.Server.Close=4", "--Ice.ACM.Server.Heartbeat=0")
	wantFailure(t, iceService(t, port, "Meshrti.Timeout=2500ms"), newCall("hang", ""), service.ErrTimeout, "after 2.5s")
}

func TestCallsThatWaitTheirTurnDoNotTimeOut(t *testing.T) {
	t.Parallel()
	// The calls take twice the timeout in all, on a server that runs one at a time.
	const calls = 100
	const each = "0.02"
	burst := func(t *testing.T, s *service.Service) {
		var group sync.WaitGroup
		for range calls {
			group.Go(func() { wantOutputs(t, s, newCall("sleep", each), each) })
		}
		group.Wait()
	}
	t.Run("HTTP", func(t *testing.T) {
		t.Parallel()
		queue := make(chan struct{}, 1)
		burst(t, serve(t, service.Func(func(_ context.Context, call service.Call) ([][]byte, error) {
			queue <- struct{}{}
			time.Sleep(20 * time.Millisecond)
			<-queue
			return call.Inputs, nil
		}), `timeout = "1s"`))
	})
	t.Run("Ice", func(t *testing.T) {
		t.Parallel()
		port, _ := testserver.Ice(t, "0")
		burst(t, iceService(t, port, "Meshrti.Timeout=1s"))
	})
}

func TestACallTimesOutWhileLaterOnesAreAnswered(t *testing.T) {
	t.Parallel()
	s := serve(t, service.Func(func(ctx context.Context, call service.Call) ([][]byte, error) {
		if call.Operation == "hang" {
			<-ctx.Done()
		}
		return nil, nil
	}), `timeout = "100ms"`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var others sync.WaitGroup
	others.Go(func() {
		for ctx.Err() == nil {
			_, _ = s.Call(ctx, newCall("quick"), 1)
		}
	})
	_, err := s.Call(ctx, newCall("hang"), 1)
	cancel()
	others.Wait()
	if !errors.Is(err, service.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}
