// Package database opens versioned tables in SQLite, MySQL or MariaDB, for any number of processes at once.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// ErrVersion means that the tables have a layout other than the one that this program knows.
var ErrVersion = errors.New("unsupported schema version")

// Schema is a set of tables that belong together.
type Schema struct {
	Name    string
	Version int
	// Tables are definitions such as "runs (id BIGINT PRIMARY KEY)", in SQL that both engines take.
	// Text is compared byte by byte in both.
	Tables []string
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	pool   *sql.DB
	name   string // for errors, so it holds no password
	schema Schema
	dialect
}

// dialect is the SQL in which the engines differ.
type dialect struct{ tableOptions, insertIfAbsent string }

// InsertIfAbsent returns the engine's words for an INSERT that skips rows whose key is taken.
func (db *DB) InsertIfAbsent() string { return db.insertIfAbsent }

// Open opens source and creates what is missing of the schema. The source is a SQLite file's path,
// a URL such as mysql://user:password@host:3306/name, or a DSN such as user:password@tcp(host:3306)/name.
func Open(ctx context.Context, source string, schema Schema) (*DB, error) {
	return open(ctx, source, schema, createMissing)
}

// OpenExisting is like [Open] but creates nothing, so it needs no more than the right to read.
func OpenExisting(ctx context.Context, source string, schema Schema) (*DB, error) {
	return open(ctx, source, schema, existingOnly)
}

// openMode says whether the database and its tables may be created.
type openMode int

const (
	existingOnly openMode = iota
	createMissing
)

func open(ctx context.Context, source string, schema Schema, mode openMode) (*DB, error) {
	db, err := connect(source, mode)
	if err != nil {
		return nil, fmt.Errorf("database: %w", err)
	}
	db.schema = schema
	if mode == createMissing {
		err = db.createTables(ctx)
	} else {
		err = db.checkVersion(ctx, db.pool.QueryRowContext)
	}
	if err != nil {
		return nil, errors.Join(db.named(err), db.Close())
	}
	return db, nil
}

// createTables can be repeated or run twice at once, since MySQL has no transactions for it.
func (db *DB) createTables(ctx context.Context) error {
	const versions = "meshrti_schemas (name VARCHAR(64) NOT NULL PRIMARY KEY, version INTEGER NOT NULL)"
	if err := db.createTable(ctx, versions); err != nil {
		return err
	}
	insert := db.insertIfAbsent + " INTO meshrti_schemas (name, version) VALUES (?, ?)"
	if _, err := db.pool.ExecContext(ctx, insert, db.schema.Name, db.schema.Version); err != nil {
		return err
	}
	if err := db.checkVersion(ctx, db.pool.QueryRowContext); err != nil {
		return err
	}
	for _, table := range db.schema.Tables {
		if err := db.createTable(ctx, table); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) createTable(ctx context.Context, definition string) error {
	_, err := db.pool.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+definition+db.tableOptions)
	return err
}

func (db *DB) checkVersion(ctx context.Context, queryRow func(context.Context, string, ...any) *sql.Row) error {
	var version int
	err := queryRow(ctx, "SELECT version FROM meshrti_schemas WHERE name = ?", db.schema.Name).Scan(&version)
	switch {
	case err != nil:
		return fmt.Errorf("reading the version of the %s tables: %w", db.schema.Name, err)
	case version > db.schema.Version:
		return fmt.Errorf("%w: the %s tables have version %d, newer than this program's %d; upgrade it or use another database",
			ErrVersion, db.schema.Name, version, db.schema.Version)
	case version < db.schema.Version:
		return fmt.Errorf("%w: the %s tables have version %d, not %d", ErrVersion, db.schema.Name, version, db.schema.Version)
	}
	return nil
}

// Update runs change in a transaction and commits it unless it fails. The updates of one schema
// run one at a time, across all processes.
func (db *DB) Update(ctx context.Context, change func(*sql.Tx) error) error {
	err := db.update(ctx, change)
	return db.named(err)
}

func (db *DB) update(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// The schema's row is the lock. It comes before any read, so reads see every earlier update.
	const lock = "UPDATE meshrti_schemas SET version = version WHERE name = ?"
	if _, err := tx.ExecContext(ctx, lock, db.schema.Name); err != nil {
		return err
	}
	if err := db.checkVersion(ctx, tx.QueryRowContext); err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Querier is a transaction or a connection pool.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Select calls scan on each row of a query. Scan must not use db.
func (db *DB) Select(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	err := Select(ctx, db.pool, scan, query, args...)
	return db.named(err)
}

// Select calls scan on each row of a query, as within [DB.Update].
func Select(ctx context.Context, from Querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Close closes the database.
func (db *DB) Close() error { return db.named(db.pool.Close()) }

// named adds the database's name to err, unless that is nil.
func (db *DB) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database %s: %w", db.name, err)
}
