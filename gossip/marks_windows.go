package gossip

import (
	"errors"
	"fmt"
	"io"

	"golang.org/x/sys/windows"
)

// On Windows a mark is a named event. Any user may make one in the global namespace, which spans sessions.
func markName(hash markHash, port uint16) *uint16 {
	return windows.StringToUTF16Ptr(fmt.Sprintf(`Global\meshrti-%x-%d`, hash, port))
}

type markHandle windows.Handle

func (h markHandle) Close() error { return windows.CloseHandle(windows.Handle(h)) }

func holdMark(hash markHash, port uint16) (io.Closer, error) {
	handle, err := windows.CreateEvent(nil, 0, 0, markName(hash, port))
	if err == nil {
		return markHandle(handle), nil
	}
	if handle != 0 {
		discard(markHandle(handle))
	}
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return nil, errMarkTaken
	}
	return nil, err
}

// findMark returns the first of the ports that is marked.
func findMark(hash markHash, ports []uint16) (port uint16, found bool, err error) {
	for _, port := range ports {
		handle, err := windows.OpenEvent(windows.SYNCHRONIZE, false, markName(hash, port))
		switch {
		case err == nil:
			discard(markHandle(handle))
			return port, true, nil
		case errors.Is(err, windows.ERROR_ACCESS_DENIED): // The mark is another user's.
			return port, true, nil
		case !errors.Is(err, windows.ERROR_FILE_NOT_FOUND):
			return 0, false, err
		}
	}
	return 0, false, nil
}
