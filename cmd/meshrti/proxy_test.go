package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheProxyNeedsAServicesFolder(t *testing.T) {
	for services, want := range map[string]string{"": "--services DIR", filepath.Join(t.TempDir(), "absent"): "absent"} {
		root.SetArgs([]string{"proxy", "--services", services})
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
