package system

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/logs"
)

// NewLog returns a queue for log that is written on a goroutine. It needs no open
// host, so it can log while a host starts and ends. A nil log means slog.Default.
func NewLog(log *slog.Logger) *logs.Queue {
	return logs.New(cmp.Or(log, slog.Default()), goroutines{start: time.Now()})
}

// goroutines runs the task of a log queue, on the real clock.
type goroutines struct{ start time.Time }

func (goroutines) Go(task func())        { go task() }
func (g goroutines) Now() time.Duration  { return time.Since(g.start) }
func (goroutines) Sleep(d time.Duration) { time.Sleep(d) }
