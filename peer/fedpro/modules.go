package fedpro

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/hla"
)

// The members of a FomModule.
const (
	moduleFile = iota + 1
	moduleZIP
	moduleURL
)

// library reads the FOM modules of one call.
type library struct {
	folder  string // the only place where a name is looked up, or ""
	modules []*omt.Module
	size    int // of the modules
}

func (l *library) addFOMs(set m.Reader) error {
	for in := range set.Each(1) {
		if err := l.addFOM(in); err != nil {
			return err
		}
	}
	return nil
}

func (l *library) addFOM(in m.Reader) error {
	return l.add(in, peer.ErrCouldNotOpenFDD, peer.ErrErrorReadingFDD)
}

// addMIM adds a client's own MIM, which extends the built-in one as any module would.
func (l *library) addMIM(in m.Reader) error {
	if kind, member := in.Choice(); kind == moduleURL && string(member.Data()) == "HLAstandardMIM" {
		return peer.ErrDesignatorIsHLAstandardMIM
	}
	return l.add(in, peer.ErrCouldNotOpenMIM, peer.ErrErrorReadingMIM)
}

func (l *library) add(in m.Reader, cannotOpen, cannotRead error) error {
	var name string
	var content []byte
	var err error
	switch kind, member := in.Choice(); kind {
	case moduleFile:
		name, content = member.Text(1), member.Bytes(2)
	case moduleZIP:
		name, content, err = unzip(member.Data())
	case moduleURL:
		name = string(member.Data())
		content, err = l.find(name)
	default:
		err = errors.New("the module has neither content nor a name")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", cannotOpen, err)
	}
	l.size += len(content)
	if l.size > hla.MaxModules {
		return fmt.Errorf("%w: the modules exceed %d bytes in all", cannotRead, hla.MaxModules)
	}
	module, err := omt.Read(name, content)
	if err != nil {
		return fmt.Errorf("%w: %w", cannotRead, err)
	}
	l.modules = append(l.modules, module)
	return nil
}

func (l *library) find(name string) ([]byte, error) {
	if l.folder == "" {
		return nil, fmt.Errorf("the client sent only the name %q, and the server has no FOM folder", name)
	}
	// A root refuses every way out of the folder, symbolic links included. A URL is just a name that is not there.
	root, err := os.OpenRoot(l.folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the client sent only the name %q, which is no file in the server's FOM folder", name)
	}
	return readModule(root.Open(name))
}

func unzip(archive []byte) (name string, content []byte, err error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", nil, err
	}
	files := slices.DeleteFunc(reader.File, func(f *zip.File) bool { return f.Mode()&fs.ModeDir != 0 })
	if len(files) != 1 {
		return "", nil, fmt.Errorf("a compressed module must hold one file, not %d", len(files))
	}
	content, err = readModule(files[0].Open())
	return files[0].Name, content, err
}

// readModule stops one byte past the limit, which omt.Read then reports.
func readModule(file io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, omt.MaxFileSize+1))
	return content, errors.Join(err, file.Close())
}
