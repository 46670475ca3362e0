package database_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/database"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
)

var counter = database.Schema{Name: "counter", Version: 2, Tables: []string{"counts (n BIGINT NOT NULL PRIMARY KEY)"}}

func TestSQLite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "a #1 100%.db")
	testEngine(t, path)
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestMariaDB(t *testing.T) {
	address := testserver.MariaDB(t, "lab")
	testEngine(t, "tester:p@ss/word@tcp("+address+")/lab")
	wantRefusal(t, "mysql://tester:secret@"+address+"/lab", "Access denied")
}

func testEngine(t *testing.T, source string) {
	const writers = 6
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			db, err := database.Open(t.Context(), source, counter)
			if err == nil {
				err = errors.Join(db.Update(t.Context(), countUp), db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	db, err := database.OpenExisting(t.Context(), source, counter)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	regret := errors.New("regret")
	err = db.Update(t.Context(), func(tx *sql.Tx) error { return errors.Join(countUp(tx), regret) })
	if !errors.Is(err, regret) {
		t.Errorf("a failed update gave %v", err)
	}
	var highest int
	err = db.Select(t.Context(), func(rows *sql.Rows) error { return rows.Scan(&highest) }, "SELECT MAX(n) FROM counts")
	if highest != writers || err != nil {
		t.Errorf("counted to %d, %v; want %d", highest, err, writers)
	}
	for _, version := range []int{1, 3} {
		_, err := database.Open(t.Context(), source, database.Schema{Name: counter.Name, Version: version})
		if !errors.Is(err, database.ErrVersion) {
			t.Errorf("opening version 2 as %d: %v", version, err)
		}
	}
}

// countUp breaks the key unless updates run one at a time.
func countUp(tx *sql.Tx) error {
	var n int
	if err := tx.QueryRow("SELECT COUNT(*) FROM counts").Scan(&n); err != nil {
		return err
	}
	_, err := tx.Exec("INSERT INTO counts (n) VALUES (?)", n+1)
	return err
}

func wantRefusal(t *testing.T, source, words string) {
	t.Helper()
	_, err := database.Open(t.Context(), source, counter)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "secret") {
		t.Errorf("%s: got %v; want %q and no password", source, err, words)
	}
}

func TestBadSources(t *testing.T) {
	t.Chdir(t.TempDir())
	const notes = "These are somebody's notes, and not a database."
	if err := os.WriteFile("notes.txt", []byte(notes), 0o600); err != nil {
		t.Fatal(err)
	}
	down := testserver.FreeAddress(t)
	wantRefusal(t, "", "none was named")
	wantRefusal(t, "~/tenants.db", "not expanded")
	wantRefusal(t, "notes.txt", "not a database")
	wantRefusal(t, "postgres://ann:secret@"+down+"/lab", "must look like mysql://")
	wantRefusal(t, "mysql://ann:secret@"+down, "name is missing")
	wantRefusal(t, "mysql://ann:secret@"+down+"/lab", "refused")
	wantRefusal(t, "ann:secret@"+down+"/lab", "a DSN looks like")
	files, _ := os.ReadDir(".")
	text, _ := os.ReadFile("notes.txt")
	if len(files) != 1 || string(text) != notes {
		t.Errorf("the folder now holds %v, and the notes read %q", files, text)
	}
}
