//go:build !unix

package saves

import "os"

// lock has nothing to do, since Windows lets nobody remove a file that is open.
func lock(*os.File) {}

func removeUnlessLocked(path string) { _ = os.Remove(path) }

// renameAndClose closes the file first, since Windows does not rename one that is open.
func renameAndClose(f *os.File, path string) error {
	err := f.Close()
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
