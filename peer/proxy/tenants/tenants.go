// Package tenants records the runs of each federation name and the tenant id of each object instance.
// Every write can be repeated, and several proxies may share one database.
package tenants

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/peer/proxy/database"
)

const rowsPerStatement = 50

// ErrConflict means that an execution is already recorded under another federation name.
var ErrConflict = errors.New("conflicting record")

// Handles and execution ids are text, because SQLite has no unsigned 64-bit integer.
// The pair (federation, run) is not unique, since the run number that a federation agreed on may be in use already.
var schema = database.Schema{Name: "tenants", Version: 1, Tables: []string{
	`meshrti_runs (
		fid BIGINT NOT NULL PRIMARY KEY,
		execution VARCHAR(16) NOT NULL UNIQUE,
		federation LONGTEXT NOT NULL,
		run BIGINT NOT NULL)`,
	`meshrti_tenants (
		tid VARCHAR(33) NOT NULL PRIMARY KEY,
		fid BIGINT NOT NULL,
		instance_handle VARCHAR(20) NOT NULL,
		instance_name LONGTEXT NOT NULL)`,
}}

// ID returns the tenant id of an instance. It needs no database, so every proxy finds the same one.
func ID(execution, instance uint64) string {
	return fmt.Sprintf("%016x-%016x", execution, instance)
}

// ExecutionID returns the first half of an execution's tenant ids.
func ExecutionID(execution uint64) string { return fmt.Sprintf("%016x", execution) }

// ParseID reverses [ID]. Unlike a federation's name and run number, the execution tells two runs
// apart even when their proxies have different databases.
func ParseID(id string) (execution, instance uint64, err error) {
	_, err = fmt.Sscanf(id, "%x-%x", &execution, &instance)
	if err != nil || ID(execution, instance) != id {
		return 0, 0, fmt.Errorf("%.40q is not a tenant id", id)
	}
	return execution, instance, nil
}

// Run is one creation of a federation name, or one restore.
type Run struct {
	// FID is the run's record id. It differs from one database to the next.
	FID        int64
	Federation string
	// Execution is the execution's random id.
	Execution uint64
	// Number counts the runs of this federation name, from 1.
	Number int64
}

// Tenant is one object instance.
type Tenant struct {
	Instance uint64
	Name     string
}

// Store holds the run and tenant tables. It is safe for concurrent use.
type Store struct{ db *database.DB }

// Open opens the tables, and creates them if need be. See [database.Open] for the forms of source;
// an empty one means MESHRTI_DATABASE, or else the SQLite file meshrti/tenants.db in the user's
// configuration folder.
func Open(ctx context.Context, source string) (*Store, error) {
	source, err := orDefault(source)
	if err != nil {
		return nil, err
	}
	db, err := database.Open(ctx, source, schema)
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

func orDefault(source string) (string, error) {
	source = cmp.Or(source, os.Getenv("MESHRTI_DATABASE"))
	if source != "" {
		return source, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the default database, so name one: %w", err)
	}
	return filepath.Join(dir, "meshrti", "tenants.db"), nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// RecordRun records an execution and returns its run. With number 0, a new execution gets the next
// run number of its name and a known one keeps its own. A positive number is the one that the
// federation has agreed on, and is recorded whatever this database held.
func (s *Store) RecordRun(ctx context.Context, federation string, execution uint64, number int64) (Run, error) {
	if number < 0 {
		return Run{}, fmt.Errorf("run number %d is negative", number)
	}
	run := Run{Execution: execution}
	key := ExecutionID(execution)
	err := s.db.Update(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT fid, federation, run FROM meshrti_runs WHERE execution = ?", key).
			Scan(&run.FID, &run.Federation, &run.Number)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			run.Federation = federation
			run.Number = number
			return insertRun(ctx, tx, key, &run)
		case err != nil:
			return err
		case run.Federation != federation:
			return fmt.Errorf("%w: execution %s belongs to federation %q, not %q", ErrConflict, key, run.Federation, federation)
		case number != 0 && number != run.Number:
			run.Number = number
			_, err = tx.ExecContext(ctx, "UPDATE meshrti_runs SET run = ? WHERE fid = ?", number, run.FID)
		}
		return err
	})
	if err != nil {
		return Run{}, err
	}
	return run, nil
}

// insertRun gives run its FID, and its number if it has none.
func insertRun(ctx context.Context, tx *sql.Tx, key string, run *Run) error {
	var next int64
	err := tx.QueryRowContext(ctx,
		"SELECT COALESCE(MAX(fid), 0) + 1, COALESCE(MAX(CASE WHEN federation = ? THEN run END), 0) + 1 FROM meshrti_runs",
		run.Federation).Scan(&run.FID, &next)
	if err != nil {
		return err
	}
	if run.Number == 0 {
		run.Number = next
	}
	_, err = tx.ExecContext(ctx, "INSERT INTO meshrti_runs (fid, execution, federation, run) VALUES (?, ?, ?, ?)",
		run.FID, key, run.Federation, run.Number)
	return err
}

// RecordTenants records all of the tenants or none, each under its [ID], and skips those that are
// known. A call costs one commit, so pass many at once.
func (s *Store) RecordTenants(ctx context.Context, execution uint64, tenants ...Tenant) error {
	key := ExecutionID(execution)
	return s.db.Update(ctx, func(tx *sql.Tx) error {
		var fid int64
		err := tx.QueryRowContext(ctx, "SELECT fid FROM meshrti_runs WHERE execution = ?", key).Scan(&fid)
		if errors.Is(err, sql.ErrNoRows) {
			return fmt.Errorf("execution %s has no recorded run", key)
		}
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(tenants, rowsPerStatement) {
			var values []any
			for _, tenant := range batch {
				values = append(values, ID(execution, tenant.Instance), fid, strconv.FormatUint(tenant.Instance, 10), tenant.Name)
			}
			insert := s.db.InsertIfAbsent() + " INTO meshrti_tenants (tid, fid, instance_handle, instance_name) VALUES (?, ?, ?, ?)"
			insert += strings.Repeat(", (?, ?, ?, ?)", len(batch)-1)
			if _, err := tx.ExecContext(ctx, insert, values...); err != nil {
				return err
			}
		}
		return nil
	})
}
