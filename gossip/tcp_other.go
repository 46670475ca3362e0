//go:build unix && !linux && !darwin

package gossip

import (
	"errors"
	"net"
)

// acknowledgedBytes is not known here, so no note is Delivered and no reset proves an end.
func acknowledgedBytes(*net.TCPConn, int64) (int64, error) { return 0, errors.ErrUnsupported }
