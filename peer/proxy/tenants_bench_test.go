package proxy_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

// BenchmarkTenants takes N and 10N tenants through a proxy, its SQLite tables and a service.Stateful on loopback.
// It reports the milliseconds of each step, and the heap that all of them hold after the calls.
func BenchmarkTenants(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			totals := map[string]float64{}
			for b.Loop() {
				benchmarkTenants(b, count, totals)
			}
			for unit, total := range totals {
				b.ReportMetric(total/float64(b.N), unit)
			}
		})
	}
}

func benchmarkTenants(b *testing.B, count int, totals map[string]float64) {
	step := func(name string, work func()) {
		start := time.Now()
		work()
		totals[name+"-ms"] += time.Since(start).Seconds() * 1000
	}
	l := newLab(b)
	l.http("sum.toml", service.Stateful(add), withSaves)
	database := l.newDatabase()
	c, leave := l.embeddingClient(database)
	objects := make([]peer.ObjectInstanceHandle, count)
	for i := range objects {
		objects[i] = must(c.RegisterObjectInstance(l.ctx, class.Handle, ""))
	}
	values := []peer.AttributeValue{
		{Handle: all[0], Data: []byte("sum.toml@add")},
		{Handle: all[1], Data: []byte("1")},
		{Handle: all[2]},
	}
	callAll := func(wantSum string) {
		next := peer.Float(must(c.QueryLogicalTime()).Float() + 1)
		c.outputs = nil
		for _, o := range objects {
			must(c.UpdateAttributeValues(l.ctx, o, values, peer.At(next)))
		}
		l.ok(c.AdvanceTo(l.ctx, next))
		l.ok(c.failure)
		if len(c.outputs) != 2*count || c.outputs[0] != wantSum {
			b.Fatalf("got %d outputs, the first being %.1q", len(c.outputs), c.outputs[:min(1, len(c.outputs))])
		}
	}
	step("first-call", func() { callAll("1") })
	step("save", func() { l.ok(c.save()) })
	step("next-call", func() { callAll("2") })
	step("restore", func() { l.ok(c.restore()) })
	callAll("2")
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	totals["heap-MiB"] += float64(memory.HeapAlloc) / (1 << 20)
	leave()
	step("list", func() {
		if listed := len(must(tenants.List(l.ctx, database))); listed != 2*count {
			b.Fatalf("%d tenants are listed", listed)
		}
	})
}
