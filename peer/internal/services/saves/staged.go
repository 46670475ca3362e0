package saves

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

const (
	saveSuffix      = ".save"
	temporarySuffix = ".tmp"
	// earlierSuffix marks the file that commit replaced. It is kept until every peer has replaced its own.
	earlierSuffix = ".earlier"
)

// staged is a file that is written under a temporary name, and then committed or abandoned.
type staged struct {
	path string
	// temporary stays open and locked, which tells others that its save is still going on.
	temporary *os.File
	// A save can fail during the writing. So the writer and the round each release the file, and the last of them removes it.
	releases atomic.Int32
}

func (s *staged) write(d folder, f *file) (err error) {
	defer s.release()
	s.path, err = d.path(f.identity)
	if err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Dir(s.path), 0o700)
	if err != nil {
		return err
	}
	s.temporary, err = createTemporary(s.path)
	if err != nil {
		return err
	}
	_, err = s.temporary.Write(f.encode())
	if err != nil {
		return err
	}
	return s.temporary.Sync()
}

// createTemporary returns a new locked file beside path.
func createTemporary(path string) (*os.File, error) {
	for {
		f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+temporarySuffix)
		if err != nil {
			return nil, err
		}
		lock(f)
		// Until it was locked, another peer could take it for a leftover.
		_, err = os.Stat(f.Name())
		if !errors.Is(err, fs.ErrNotExist) {
			return f, nil
		}
		_ = f.Close() // Nothing was written to it.
	}
}

// release ends the writer's or the round's use of the temporary file, and removes it after both.
func (s *staged) release() {
	releases := s.releases.Add(1)
	if releases == 2 && s.temporary != nil {
		// Should these fail, a later save removes the file.
		_ = s.temporary.Close()
		_ = os.Remove(s.temporary.Name())
	}
}

func (s *staged) dropEarlier() { _ = os.Remove(s.path + earlierSuffix) }

func (s *staged) commit() error {
	s.dropEarlier()
	_ = os.Link(s.path, s.path+earlierSuffix) // There may be no earlier file, or no links on this disk.
	err := renameAndClose(s.temporary, s.path)
	if err != nil {
		s.release()
		return err
	}
	dir, err := os.Open(filepath.Dir(s.path))
	if err != nil {
		return err
	}
	_ = dir.Sync() // Windows cannot sync a folder.
	return dir.Close()
}

// finish removes what a restore of this label can no longer need, now that every peer has committed.
func (s *staged) finish() {
	s.dropEarlier()
	for _, path := range temporariesIn(filepath.Dir(s.path)) {
		removeUnlessLocked(path)
	}
}

// sweep removes the temporary files that killed federates left, under every label of the federation.
// It spares one that lies beside a save of its federate. The kill may have come during the renaming,
// and a restore of that label then needs it.
func (d folder) sweep(who identity) {
	own, err := d.path(who)
	if err != nil {
		return // The writing reports it.
	}
	federation := filepath.Dir(filepath.Dir(own))
	labels, _ := os.ReadDir(federation) // What cannot be read cannot be swept.
	for _, label := range labels {
		labelDir := filepath.Join(federation, label.Name())
		for _, path := range temporariesIn(labelDir) {
			stem := path[:strings.LastIndex(path, saveSuffix)]
			_, err := os.Stat(stem + saveSuffix)
			if errors.Is(err, fs.ErrNotExist) {
				removeUnlessLocked(path)
			}
		}
	}
}

// temporariesIn returns the paths of the temporary files in the folder of a label.
func temporariesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // What cannot be read cannot be swept.
	for _, entry := range entries {
		name := entry.Name()
		if strings.Contains(name, saveSuffix+".") && strings.HasSuffix(name, temporarySuffix) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
