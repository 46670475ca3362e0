package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

const (
	headerFederation = "Meshrti-Federation"
	headerRun        = "Meshrti-Run"
	// This name also lets net/http send a call again when a kept connection turns out to be dead.
	headerCallID = "Idempotency-Key"

	packType = "application/x-meshrti-pack"

	// maxConnections keeps a burst of calls from using up file descriptors; further calls queue.
	maxConnections = 256
)

var contentTypes = [...]string{BigEndian: packType, LittleEndian: packType + "; order=little"}

// HTTPConfig describes an HTTP(S) service, as a .toml service file does.
type HTTPConfig struct {
	// URL is the service's base; the operation is added as a last path segment.
	URL string
	// Timeout bounds each call; zero means [DefaultTimeout].
	Timeout   time.Duration
	ByteOrder ByteOrder
	// CAFile holds the PEM certificates to trust in place of the system's.
	CAFile string
	State  State
}

// parseHTTPFile reads a .toml service file that lies in dir.
func parseHTTPFile(text, dir string) (HTTPConfig, error) {
	file := struct {
		URL       string    `toml:"url"`
		Timeout   string    `toml:"timeout"`
		ByteOrder ByteOrder `toml:"byte_order"`
		CAFile    string    `toml:"ca_file"`
		Stateless bool      `toml:"stateless"`
		Save      string    `toml:"save"`
		Restore   string    `toml:"restore"`
	}{Timeout: DefaultTimeout.String()}
	meta, err := toml.Decode(text, &file)
	if err != nil {
		return HTTPConfig{}, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return HTTPConfig{}, fmt.Errorf("unknown key %s: the keys are url, timeout, byte_order, ca_file, stateless, save and restore",
			excerpt(unknown[0].String()))
	}
	if file.CAFile != "" && !filepath.IsAbs(file.CAFile) {
		file.CAFile = filepath.Join(dir, file.CAFile)
	}
	timeout, err := parseTimeout(file.Timeout)
	state := State{Stateless: file.Stateless, Save: file.Save, Restore: file.Restore}
	return HTTPConfig{URL: file.URL, Timeout: timeout, ByteOrder: file.ByteOrder, CAFile: file.CAFile, State: state}, err
}

// NewHTTP returns an HTTP(S) service that goes by name in errors.
func NewHTTP(name string, config HTTPConfig) (*Service, error) {
	// The URL may hold a password, so errors do not repeat it.
	base, err := url.Parse(config.URL)
	isHTTP := err == nil && (base.Scheme == "http" || base.Scheme == "https")
	if !isHTTP || base.Hostname() == "" {
		return nil, errors.New(`url must look like "http://host:port/path" or "https://host:port/path"`)
	}
	if config.Timeout < 0 || config.ByteOrder > LittleEndian {
		return nil, errors.New("the timeout is negative or the byte order is unknown")
	}
	if config.CAFile != "" && base.Scheme != "https" {
		return nil, errors.New("ca_file needs an https url")
	}
	if err := config.State.check(); err != nil {
		return nil, err
	}
	roots, err := readCertificates(config.CAFile)
	if err != nil {
		return nil, fmt.Errorf("ca_file: %w", err)
	}

	timeout := cmp.Or(config.Timeout, DefaultTimeout)
	t := &httpTransport{base: *base, order: config.ByteOrder}
	if base.User != nil {
		password, _ := base.User.Password()
		t.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password))
	}
	t.lifetime, t.end = context.WithCancel(context.Background())
	// A bare Transport follows no redirect and takes no proxy from the environment.
	t.client = &http.Transport{
		DialContext:            (&net.Dialer{Timeout: timeout}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout:    timeout,
		MaxConnsPerHost:        maxConnections,
		MaxIdleConnsPerHost:    maxConnections,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		DisableCompression:     true,
	}
	return &Service{name: name, timeout: timeout, order: config.ByteOrder, state: config.State, transport: t}, nil
}

// readCertificates returns nil, which stands for the system's, if no file is named.
func readCertificates(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", excerpt(file))
	}
	return roots, nil
}

type httpTransport struct {
	client        *http.Transport
	base          url.URL
	authorization string
	order         ByteOrder
	lifetime      context.Context
	end           context.CancelFunc
}

func (t *httpTransport) roundTrip(ctx context.Context, call Call) ([]byte, error) {
	if t.lifetime.Err() != nil {
		return nil, ErrClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWaiting := context.AfterFunc(t.lifetime, cancel)
	defer stopWaiting()

	request := t.request(call).WithContext(ctx)
	packed, err := t.post(request)
	if err != nil && t.lifetime.Err() != nil {
		return nil, ErrClosed
	}
	return packed, err
}

func (t *httpTransport) request(call Call) *http.Request {
	target := t.base
	target.Path = strings.TrimSuffix(target.Path, "/") + "/" + call.Operation
	if target.RawPath != "" {
		target.RawPath = strings.TrimSuffix(target.RawPath, "/") + "/" + call.Operation
	}
	header := http.Header{
		"Content-Type":   {contentTypes[t.order]},
		"User-Agent":     {""}, // sends none
		headerFederation: {url.PathEscape(call.Federation)},
		headerRun:        {strconv.FormatInt(call.Run, 10)},
		headerCallID:     {url.PathEscape(call.ID)},
	}
	if t.authorization != "" {
		header.Set("Authorization", t.authorization)
	}

	values := append(slices.Clip(call.Inputs), []byte(call.Tenant))
	packed := t.order.Pack(values)
	body := func() io.ReadCloser { return io.NopCloser(bytes.NewReader(packed)) }
	return &http.Request{
		Method:        http.MethodPost,
		URL:           &target,
		Header:        header,
		Body:          body(),
		GetBody:       func() (io.ReadCloser, error) { return body(), nil },
		ContentLength: int64(len(packed)),
	}
}

func (t *httpTransport) post(request *http.Request) ([]byte, error) {
	reply, err := t.client.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		// The status is the error, even if its explanation breaks off.
		explanation, _ := io.ReadAll(io.LimitReader(reply.Body, maxExcerpt+1))
		status := fmt.Sprintf("HTTP %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
		return nil, failure(status, string(explanation))
	}
	packed, err := readBody(reply.Body, reply.ContentLength)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return packed, nil
}

func (t *httpTransport) statelessLine() string { return "stateless = true" }

func (t *httpTransport) close() {
	t.end()
	t.client.CloseIdleConnections()
}

var errTooLarge = fmt.Errorf("the message is over the limit of %d bytes", MaxMessage)

// readBody reads a request's or a reply's body, whose length is -1 if it was not announced.
func readBody(body io.Reader, length int64) ([]byte, error) {
	if length > MaxMessage {
		return nil, errTooLarge
	}
	if length >= 0 {
		data := make([]byte, length)
		_, err := io.ReadFull(body, data)
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(body, MaxMessage+1))
	if len(data) > MaxMessage {
		return nil, errTooLarge
	}
	return data, err
}
