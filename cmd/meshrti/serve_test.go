package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func serveFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func runServe(ctx context.Context, log io.Writer, args ...string) error {
	command := serveCommand()
	command.SilenceUsage = true
	command.SilenceErrors = true
	command.SetErr(log)
	command.SetArgs(append([]string{"--listen", "127.0.0.1:0"}, args...))
	return command.ExecuteContext(ctx)
}

func TestServeRefusesBadFlags(t *testing.T) {
	for want, args := range map[string][]string{
		"--resume must be more than 0": {"--resume", "0"},
		"missing [tls-key]":            {"--tls-cert", "cert.pem"},
		"--tls-cert and --tls-key":     {"--tls-cert", "", "--tls-key", ""},
		"is empty":                     {"--password-file", serveFile(t, []byte("\r\n"))},
		"at least 16 characters":       {"--password-file", serveFile(t, []byte("\uFEFFfifteen letters\r\n"))},
	} {
		if err := runServe(t.Context(), io.Discard, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestServeStartsASessionOverTLS(t *testing.T) {
	t.Setenv("MESHRTI_INTERFACE", "127.0.0.1")
	t.Setenv("MESHRTI_KEY", "the key of this test")
	issuer := httptest.NewTLSServer(nil) // It is started only for its certificate.
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	keyFile := serveFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	certificateFile := serveFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}))

	ctx, stop := context.WithCancel(t.Context())
	log, logged := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- runServe(ctx, logged, "--tls-cert", certificateFile, "--tls-key", keyFile)
		_ = logged.Close()
	}()
	defer func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	}()
	line, _ := bufio.NewReader(log).ReadString('\n')
	_ = log.Close()

	trusted := x509.NewCertPool()
	trusted.AddCert(issuer.Certificate())
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line)
	conn, err := tls.Dial("tcp", address, &tls.Config{RootCAs: trusted})
	if err != nil {
		t.Fatalf("after %q: %v", line, err)
	}
	defer func() { _ = conn.Close() }()
	// These are the offsets in a frame of the last bytes of three fields.
	const (
		sizeAt = 3
		typeAt = 23
		bodyAt = 27
	)
	// The request is a new session of version 1. The answer is a status, with the reason 0 for success.
	frame := []byte{sizeAt: 28, typeAt: 1, bodyAt: 1}
	if _, err := conn.Write(frame); err != nil {
		t.Fatal(err)
	}
	_, err = io.ReadFull(conn, frame)
	if err != nil || frame[typeAt] != 2 || frame[bodyAt] != 0 {
		t.Errorf("the status frame is %x, %v", frame, err)
	}
}
