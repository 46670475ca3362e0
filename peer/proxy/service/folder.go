package service

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxServiceFile = 1 << 20

// ParseAddress splits the value of an addr_ attribute, FILE@OPERATION. It refuses paths and URLs.
func ParseAddress(address string) (file, operation string, err error) {
	at := strings.LastIndexByte(address, '@')
	if at < 0 {
		return "", "", &Error{Service: address, Err: fmt.Errorf("%w: write it as FILE@OPERATION", ErrAddress)}
	}
	file = address[:at]
	operation = address[at+1:]
	err = checkFileName(file)
	if err == nil {
		err = checkOperation(operation)
	}
	if err != nil {
		return "", "", &Error{Service: address, Err: err}
	}
	return file, operation, nil
}

// checkFileName refuses every system's separators, so that an address means the same at each proxy.
func checkFileName(name string) error {
	isHidden := strings.HasPrefix(name, ".")
	isPath := strings.ContainsAny(name, `/\:`)
	if name == "" || isHidden || isPath || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%w: it must name a file in the services folder, not a path, a URL or a hidden file", ErrAddress)
	}
	return nil
}

// Folder is a proxy's services folder: the only services that a federate can reach through it.
// It is safe for concurrent use.
type Folder struct {
	root *os.Root

	mu       sync.Mutex
	services map[string]*Service // nil once closed
	// replaced holds the services whose files were read again. They may still have open calls.
	replaced []*Service
}

// OpenFolder opens the services folder at dir.
func OpenFolder(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("services folder: %w", err)
	}
	return &Folder{root: root, services: map[string]*Service{}}, nil
}

// Service returns the service that the file describes: HTTP if its name ends in .toml, else Ice.
// A good file is read once; a missing or bad one is read again next time. Every error is an [*Error].
func (f *Folder) Service(file string) (*Service, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.services == nil {
		return nil, &Error{Service: file, Err: ErrClosed}
	}
	if service, ok := f.services[file]; ok {
		return service, nil
	}
	if err := checkFileName(file); err != nil {
		return nil, &Error{Service: file, Err: err}
	}
	service, err := f.load(file)
	if errors.Is(err, errNoFile) {
		return nil, &Error{Service: file, Err: fmt.Errorf("%w: %w", ErrAddress, err)}
	}
	if err != nil {
		return nil, &Error{Service: file, Err: fmt.Errorf("%w: %w", ErrConfig, err)}
	}
	f.services[file] = service
	return service, nil
}

// Reread is [Folder.Service], but reads a file again if it said nothing of the service's state.
// So the line that a refused restore asks for takes effect without a restart.
func (f *Folder) Reread(file string) (*Service, error) {
	service, err := f.Service(file)
	if err != nil || service.state != (State{}) {
		return service, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.services == nil {
		return nil, &Error{Service: file, Err: ErrClosed}
	}
	edited, err := f.load(file)
	if err != nil {
		return nil, &Error{Service: file, Err: fmt.Errorf("%w: %w", ErrConfig, err)}
	}
	if edited.state == (State{}) {
		edited.Close()
		return service, nil
	}
	f.replaced = append(f.replaced, f.services[file])
	f.services[file] = edited
	return edited, nil
}

var errNoFile = errors.New("no such file in the services folder")

func (f *Folder) load(file string) (*Service, error) {
	text, err := f.readText(file)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(filepath.Ext(file), ".toml") {
		return newIce(file, text)
	}
	config, err := parseHTTPFile(text, f.root.Name())
	if err != nil {
		return nil, err
	}
	return NewHTTP(file, config)
}

func (f *Folder) readText(file string) (string, error) {
	// Look before opening: opening a named pipe would block.
	info, err := f.root.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errNoFile
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a plain file")
	case info.Size() > maxServiceFile:
		return "", fmt.Errorf("%d bytes are over the limit of %d", info.Size(), maxServiceFile)
	}
	data, err := f.root.ReadFile(file)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// Close closes the folder and every service that it returned.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, service := range f.services {
		service.Close()
	}
	for _, service := range f.replaced {
		service.Close()
	}
	f.services = nil
	f.replaced = nil
	return f.root.Close()
}
