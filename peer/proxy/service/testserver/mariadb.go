package testserver

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// MariaDB starts a server and returns its host:port. The user "tester", with the password "p@ss/word",
// has all rights on the empty databases named.
func MariaDB(t testing.TB, databases ...string) string {
	t.Helper()
	server, err := exec.LookPath("/usr/sbin/mariadbd")
	installer, installerErr := exec.LookPath("mariadb-install-db")
	if err := errors.Join(err, installerErr); err != nil {
		missing(t, "mariadb-server", err)
	}
	dir := t.TempDir()
	options := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir, "--skip-name-resolve",
		"--innodb-log-file-size=4M", "--innodb-buffer-pool-size=16M", "--innodb-flush-log-at-trx-commit=0"}
	if os.Getuid() == 0 {
		options = append(options, "--user=root")
	}
	install := exec.Command(installer, append(options, "--skip-test-db")...)
	output, err := install.CombinedOutput()
	if err != nil {
		t.Fatalf("mariadb-install-db: %v\n%s", err, output)
	}

	setup := "CREATE USER tester@'127.0.0.1' IDENTIFIED BY 'p@ss/word';\n"
	for _, name := range databases {
		setup += fmt.Sprintf("CREATE DATABASE `%s`;\nGRANT ALL ON `%[1]s`.* TO tester@'127.0.0.1';\n", name)
	}
	setupFile := filepath.Join(dir, "setup.sql")
	if err := os.WriteFile(setupFile, []byte(setup), 0o600); err != nil {
		t.Fatal(err)
	}

	address := FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	// The socket's path is relative to the data folder, since a full one could be too long.
	options = append(options, "--init-file="+setupFile, "--socket=socket", "--bind-address="+host, "--port="+port)
	start(t, exec.Command(server, options...), "ready for connections")
	return address
}

// FreeAddress returns a host:port on loopback where nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}
