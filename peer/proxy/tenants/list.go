package tenants

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/meshrti/meshrti/peer/proxy/database"
)

// Entry is a tenant with its run.
type Entry struct {
	Federation string `json:"federation"`
	Run        int64  `json:"run"`
	FID        int64  `json:"fid"`
	// Instance is a string in JSON, where many readers would round a 64-bit number.
	Instance uint64 `json:"instance,string"`
	Name     string `json:"name"`
	Tenant   string `json:"tenant"`
}

// List returns the tenants recorded in source, as for [Open], oldest run first and then by id.
// It creates and changes nothing.
func List(ctx context.Context, source string) ([]Entry, error) {
	source, err := orDefault(source)
	if err != nil {
		return nil, err
	}
	db, err := database.OpenExisting(ctx, source, schema)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no proxy has recorded tenants there: %w", err)
	}
	if err != nil {
		return nil, err
	}

	const query = `SELECT r.federation, r.run, r.fid, t.instance_handle, t.instance_name, t.tid
		FROM meshrti_tenants t JOIN meshrti_runs r ON r.fid = t.fid ORDER BY r.fid, t.tid`
	entries := []Entry{}
	err = db.Select(ctx, func(rows *sql.Rows) error {
		var e Entry
		err := rows.Scan(&e.Federation, &e.Run, &e.FID, &e.Instance, &e.Name, &e.Tenant)
		entries = append(entries, e)
		return err
	}, query)
	err = errors.Join(err, db.Close())
	if err != nil {
		return nil, err
	}
	return entries, nil
}
