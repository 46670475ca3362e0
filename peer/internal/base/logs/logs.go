// Package logs passes log lines to a program's handler on a task of their own.
//
// Whoever logs runs none of the handler's code and never waits, so it may hold a lock.
// Lines reach the handler in order, with the time at which they were logged.
package logs

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// mostBytes bounds the lines that wait. Further ones are dropped, and counted.
	mostBytes = 8 << 20
	// lineCost is about what a line takes besides its texts.
	lineCost = 512
	// A handler that has spent blockedAfter on one line is waited for no longer.
	blockedAfter = 2 * time.Second
)

// Tasks is what a Queue needs of a host.
type Tasks interface {
	Go(task func())
	Now() time.Duration
	Sleep(time.Duration)
}

// Queue holds the lines that a handler has yet to take.
type Queue struct {
	target slog.Handler
	tasks  Tasks
	// crowded says that the queue is over half full.
	crowded atomic.Bool

	mu    sync.Mutex
	lines []line
	bytes int
	// writing says that the task which empties the queue is running, and since is when it took its present line.
	writing bool
	since   time.Duration
	// unwanted is the highest level that the handler has refused and has not accepted since.
	unwanted slog.Level
}

type line struct {
	source *handler
	record slog.Record
	bytes  int
	// dropped counts the lines that were dropped right after this one.
	dropped int
}

// belowAll is lower than any level in use.
const belowAll = slog.LevelDebug - 1

// New returns a queue for the handler of log.
func New(log *slog.Logger, tasks Tasks) *Queue {
	return &Queue{target: log.Handler(), tasks: tasks, unwanted: belowAll}
}

// Logger returns a logger that adds to the queue. The values of its lines must not change afterwards.
func (q *Queue) Logger() *slog.Logger {
	return slog.New(&handler{queue: q, target: func() slog.Handler { return q.target }})
}

func (q *Queue) add(l line) {
	q.mu.Lock()
	defer q.mu.Unlock()

	// An idle handler is offered even an unwanted line, since its level may have changed.
	if l.record.Level <= q.unwanted && q.writing {
		return
	}
	if q.bytes >= mostBytes {
		q.lines[len(q.lines)-1].dropped++
		return
	}

	q.lines = append(q.lines, l)
	q.bytes += l.bytes
	q.crowded.Store(q.bytes > mostBytes/2)
	if !q.writing {
		q.writing = true
		q.since = q.tasks.Now()
		q.tasks.Go(q.write)
	}
}

// write is the task. It ends when no line is left.
func (q *Queue) write() {
	for {
		l, found := q.take()
		if !found {
			return
		}
		isWanted := offer(l.source.target(), l.record)
		q.learn(l.record.Level, isWanted)
		if l.dropped > 0 {
			notice := slog.NewRecord(l.record.Time, slog.LevelWarn, "log lines were dropped, because the handler did not take them", 0)
			notice.Add("lines", l.dropped)
			offer(q.target, notice)
		}
	}
}

// learn notes which levels are not worth queueing behind other lines.
func (q *Queue) learn(level slog.Level, isWanted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if isWanted {
		q.unwanted = min(q.unwanted, level-1)
	} else {
		q.unwanted = max(q.unwanted, level)
	}
}

func (q *Queue) take() (l line, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) == 0 {
		q.lines = nil
		q.writing = false
		return l, false
	}
	l = q.lines[0]
	q.lines[0] = line{}
	q.lines = q.lines[1:]
	q.bytes -= l.bytes
	q.crowded.Store(q.bytes > mostBytes/2)
	q.since = q.tasks.Now()
	return l, true
}

// offer gives a record to a handler, and reports whether that wanted it.
func offer(h slog.Handler, record slog.Record) bool {
	ctx := context.Background()
	if !h.Enabled(ctx, record.Level) {
		return false
	}
	_ = h.Handle(ctx, record) // As in slog.Logger, there is nobody to tell of a failure.
	return true
}

// Flush waits until the handler has taken every line, unless it is blocked. Call it with no lock held.
func (q *Queue) Flush() {
	for q.progressing() {
		q.tasks.Sleep(time.Millisecond)
	}
}

// Throttle slows a caller that causes lines faster than the handler takes
// them, so that only a blocked handler loses any. Call it with no lock held.
func (q *Queue) Throttle() {
	if q.crowded.Load() {
		q.awaitRoom()
	}
}

func (q *Queue) awaitRoom() {
	for q.crowded.Load() && q.progressing() {
		q.tasks.Sleep(time.Millisecond)
	}
}

// progressing reports whether the task runs, and its handler is not blocked.
func (q *Queue) progressing() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.writing && q.tasks.Now()-q.since < blockedAfter
}
