//go:build !plainsockets

package sockets

import "time"

// AwaitHelpersEnd makes sure that the next Overlap starts a helper. One that is just ending would not take part in it.
func AwaitHelpersEnd() {
	for processHelper.isRunning.Load() {
		time.Sleep(helperLinger)
	}
}
