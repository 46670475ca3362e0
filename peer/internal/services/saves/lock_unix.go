//go:build unix

package saves

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lock locks a file until it is closed or the process ends. On a disk that has
// no locks it does nothing, and removeUnlessLocked then removes nothing.
func lock(f *os.File) {
	for {
		err := unix.Flock(int(f.Fd()), unix.LOCK_EX)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func removeUnlessLocked(path string) {
	f, err := os.OpenFile(filepath.Clean(path), os.O_RDWR, 0) // NFS locks only what is open for writing.
	if err != nil {
		return
	}
	err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if err == nil {
		_ = os.Remove(path) // Another peer may have been first.
	}
	_ = f.Close() // Nothing was written to it.
}

// renameAndClose keeps the lock for as long as the file has its temporary name.
func renameAndClose(f *os.File, path string) error {
	err := os.Rename(f.Name(), path)
	closeErr := f.Close()
	return cmp.Or(err, closeErr)
}
