package database

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	_ "modernc.org/sqlite" // registers the driver
)

// timeout bounds the wait for a server or for another process's lock.
const timeout = 30 * time.Second

var (
	urlForm = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+]+://`)
	// dsnForm also matches a DSN that lacks its tcp(), which would otherwise become a file named after a password.
	dsnForm = regexp.MustCompile(`(^|@)(tcp[46]?|unix)\(|^[^/\\]*@[^/\\]*/[^/\\.]*(\?|$)`)
)

func connect(source string, mode openMode) (*DB, error) {
	switch {
	case source == "":
		return nil, errors.New("none was named")
	case urlForm.MatchString(source):
		config, err := parseURL(source)
		if err != nil {
			return nil, err
		}
		return connectMySQL(config)
	case dsnForm.MatchString(source):
		config, err := mysql.ParseDSN(source)
		if err != nil {
			return nil, fmt.Errorf("a DSN looks like user:password@tcp(host:3306)/name: %w", err)
		}
		return connectMySQL(config)
	}
	return connectSQLite(source, mode)
}

func parseURL(source string) (*mysql.Config, error) {
	u, err := url.Parse(source)
	isMySQL := err == nil && (u.Scheme == "mysql" || u.Scheme == "mariadb")
	if !isMySQL || u.Host == "" {
		// The parser's error would repeat the password.
		return nil, errors.New("a URL must look like mysql://user:password@host:3306/name; for SQLite give a plain path")
	}
	config, err := mysql.ParseDSN("tcp(" + u.Host + ")/?" + u.Query().Encode())
	if err != nil {
		return nil, err
	}
	config.User = u.User.Username()
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	return config, nil
}

func connectMySQL(config *mysql.Config) (*DB, error) {
	if config.DBName == "" {
		return nil, errors.New("the database's name is missing after the last /")
	}
	config.Timeout = cmp.Or(config.Timeout, timeout)
	config.ReadTimeout = cmp.Or(config.ReadTimeout, timeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, timeout)
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(2) // one for the update under way, one for a reader
	return &DB{
		pool:    pool,
		name:    fmt.Sprintf("%q at %s", config.DBName, config.Addr),
		dialect: dialect{tableOptions: " ENGINE=InnoDB CHARACTER SET binary", insertIfAbsent: "INSERT IGNORE"},
	}, nil
}

func connectSQLite(path string, mode openMode) (*DB, error) {
	if strings.HasPrefix(path, "~") {
		return nil, fmt.Errorf("the ~ of %q is not expanded here; give the whole path", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if mode == createMissing {
		err = os.MkdirAll(filepath.Dir(absolute), 0o700)
	} else {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		return nil, err
	}
	// As a URI, the path may hold ? and #.
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)", timeout.Milliseconds()),
	}
	pool, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // callers queue here rather than poll the file's lock
	return &DB{pool: pool, name: fmt.Sprintf("%q", path), dialect: dialect{insertIfAbsent: "INSERT OR IGNORE"}}, nil
}
