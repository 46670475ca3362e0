package service_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
)

// BenchmarkHTTP includes the echo service's own work, since that runs in this process.
func BenchmarkHTTP(b *testing.B) {
	benchmarkEcho(b, serve(b, service.Func(echo), ""))
}

func BenchmarkIce(b *testing.B) {
	port, _ := testserver.Ice(b, "0")
	benchmarkEcho(b, iceService(b, port, ""))
}

func benchmarkEcho(b *testing.B, s *service.Service) {
	for _, instances := range []int{1, 100} {
		b.Run("instances="+strconv.Itoa(instances), func(b *testing.B) {
			b.ReportAllocs()
			var calls atomic.Int64
			var group sync.WaitGroup
			for instance := range instances {
				group.Go(func() {
					call := service.Call{Operation: "echo", Federation: "bench", Run: 1, Tenant: strconv.Itoa(instance),
						Inputs: [][]byte{make([]byte, 32), make([]byte, 32)}}
					for n := calls.Add(1); n <= int64(b.N); n = calls.Add(1) {
						call.ID = strconv.FormatInt(n, 10)
						if _, err := s.Call(b.Context(), call, 2); err != nil {
							b.Error(err)
							return
						}
					}
				})
			}
			group.Wait()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
