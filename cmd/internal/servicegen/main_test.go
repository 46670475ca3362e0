package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for _, file := range outputs {
		path := filepath.Join("../../..", file.path)
		want, err := file.generate(path)
		if err != nil {
			t.Fatalf("%s: %v", file.path, err)
		}
		got, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}

		// Git may check text out with the line ends of Windows.
		got = bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n"))
		if !bytes.Equal(got, want) {
			t.Errorf("%s is stale or was edited by hand; run `go generate ./peer/servicetable`", file.path)
		}
	}
}
