package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
)

const goodFile = `url = "http://127.0.0.1:1"`

func TestParseAddress(t *testing.T) {
	file, operation, err := service.ParseAddress("exchange.inf@startPowerExchange")
	if file != "exchange.inf" || operation != "startPowerExchange" || err != nil {
		t.Errorf("got %q, %q, %v", file, operation, err)
	}
	bad := []string{
		"", "a.inf", "@op", "a.inf@", "a.inf@x/y", "a.inf@..",
		"../a.inf@op", "..@op", "/a.inf@op", `sub\a.inf@op`,
		"C:a.inf@op", "http://127.0.0.1/@op", ".hidden@op", "a\x00.inf@op", "a.inf@op\n",
	}
	for _, address := range bad {
		_, _, err := service.ParseAddress(address)
		wantError(t, err, service.ErrAddress, "")
	}
}

func TestFolderServesOnlyItsOwnFiles(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "services")
	if err := os.MkdirAll(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	outside := filepath.Join(outer, "outside.toml")
	writeFile(t, outside, goodFile)
	writeFile(t, filepath.Join(dir, "sub", "inner.toml"), goodFile)
	folder := openFolder(t, dir)
	for _, name := range []string{"../outside.toml", outside, "sub/inner.toml", "late.toml"} {
		_, err := folder.Service(name)
		wantError(t, err, service.ErrAddress, "in the services folder")
	}
	_, err := folder.Service("sub")
	wantError(t, err, service.ErrConfig, "not a plain file")
	linkErr := os.Symlink(outside, filepath.Join(dir, "link.toml"))
	if linkErr == nil { // Windows may not allow links.
		_, err = folder.Service("link.toml")
		wantError(t, err, service.ErrConfig, "escapes")
	}

	writeFile(t, filepath.Join(dir, "late.toml"), goodFile)
	first, err := folder.Service("late.toml")
	again, _ := folder.Service("late.toml")
	if err != nil || again != first {
		t.Fatalf("a file added later gave %p and then %p, %v", first, again, err)
	}
	if err := folder.Close(); err != nil {
		t.Fatal(err)
	}
	_, err = first.Call(t.Context(), newCall("op"), 1)
	wantError(t, err, service.ErrClosed, "late.toml@op")
	_, err = folder.Service("late.toml")
	wantError(t, err, service.ErrClosed, "late.toml")
}

func TestBadServiceFiles(t *testing.T) {
	const proxy = "A.Proxy=a:tcp -h 127.0.0.1 -p 1\n"
	for _, c := range []struct{ file, text, words string }{
		{"a.toml", "", "url must look like"},
		{"a.toml", `url = "ftp://ann:secret@127.0.0.1"`, "url must look like"},
		{"a.toml", goodFile + "\ntimeuot = '1s'", `unknown key "timeuot"`},
		{"a.toml", goodFile + "\ntimeout = '5'", "have a unit"},
		{"a.toml", goodFile + "\ntimeout = 5", "timeout"},
		{"a.toml", goodFile + "\nbyte_order = 'middle'", `"big" or "little"`},
		{"a.toml", goodFile + "\nca_file = 'ca.pem'", "needs an https url"},
		{"a.inf", goodFile, "must end in .toml"},
		{"a.inf", proxy + "B.Proxy=b:tcp -p 2", "both set"},
		{"a.inf", "A.Proxy=a@adapter", "locators are not supported"},
		{"a.inf", "A.Proxy=a:ssl -p 1", "only tcp"},
		{"a.inf", "A.Proxy=a -o:tcp -p 1", `option "-o"`},
		{"a.inf", "A.Proxy=a:tcp -p 70000", "1 to 65535"},
		{"a.inf", `A.Proxy="a:tcp -p 1`, "quote"},
		{"a.inf", proxy + "Meshrti.Timeot=1s", "Meshrti.Timeot"},
		{"a.inf", proxy + "Meshrti.Types.op=real", `unknown type "real"`},
		{"a.inf", proxy + strings.Repeat("#", 1<<20), "over the limit"},
	} {
		_, err := tryFile(t, c.file, c.text)
		wantError(t, err, service.ErrConfig, c.words)
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%v shows the password", err)
		}
	}
}
