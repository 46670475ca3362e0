package logs

import (
	"context"
	"log/slog"
	"sync"
)

// handler is a slog.Handler that queues its records.
type handler struct {
	queue *Queue
	// target returns the program's handler with this one's attributes and groups. Only the queue's task calls it.
	target func() slog.Handler
}

// Enabled cannot ask the program's handler, so the queue's task does that later.
func (*handler) Enabled(context.Context, slog.Level) bool { return true }

func (h *handler) Handle(_ context.Context, record slog.Record) error {
	h.queue.add(line{source: h, record: record.Clone(), bytes: sizeOf(&record)})
	return nil
}

func (h *handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	target := sync.OnceValue(func() slog.Handler { return h.target().WithAttrs(attrs) })
	return &handler{queue: h.queue, target: target}
}

func (h *handler) WithGroup(name string) slog.Handler {
	target := sync.OnceValue(func() slog.Handler { return h.target().WithGroup(name) })
	return &handler{queue: h.queue, target: target}
}

// sizeOf estimates the memory that a queued record holds.
func sizeOf(record *slog.Record) int {
	size := lineCost + len(record.Message)
	for attr := range record.Attrs {
		switch value := attr.Value.Any().(type) {
		case string:
			size += len(value)
		case []string:
			for _, text := range value {
				size += len(text)
			}
		}
	}
	return size
}
