//go:build unix

package fedpro_test

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

// With this variable set to a domain, TestServerProcess is a server of that domain.
const serverVariable = "FEDPRO_TEST_SERVER"

// TestServerProcess prints its address. For each line of input it then prints how many files
// it has open, or opens all that it can if the line says so.
func TestServerProcess(t *testing.T) {
	config := fedpro.Config{Settings: settings(t)}
	config.Settings.Domain = os.Getenv(serverVariable)
	if config.Settings.Domain == "" {
		t.Skip("other tests run this in a process of its own")
	}
	// The other tests keep the default ports busy.
	config.Settings.Ports = "27000-27999"
	fmt.Println(serve(t, config).address)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		open, _ := os.ReadDir("/dev/fd") // none are listed once all are used
		for lines.Text() == "use all" {
			file, err := os.Open(os.DevNull)
			if err != nil {
				break
			}
			t.Cleanup(func() { _ = file.Close() })
		}
		fmt.Println(len(open))
	}
}

// limitedServer is a server in a process that may have only so many files open.
type limitedServer struct {
	*rig
	ask func(line string) string
}

func serveWithFileLimit(t *testing.T, limit int) limitedServer {
	script := fmt.Sprintf(`ulimit -n %d && exec "$0" -test.run '^TestServerProcess$'`, limit)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script, os.Args[0])
	cmd.Env = append(os.Environ(), serverVariable+"="+rand.Text(), "TMPDIR="+t.TempDir())
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	lines := bufio.NewScanner(output)
	read := func() string {
		if !lines.Scan() {
			t.Fatal("the server has ended")
		}
		return lines.Text()
	}
	ask := func(line string) string {
		_, _ = fmt.Fprintln(input, line) // if this fails, so does the read
		return read()
	}
	address := read()
	return limitedServer{rig: &rig{TB: t, address: address, seen: &seen{}}, ask: ask}
}

// joinAndDeclare also publishes and subscribes, which may take sockets for multicast. The first to join creates.
func joinAndDeclare(c *client, place int) {
	if place == 0 {
		c.create()
	}
	f := c.join("federate " + strconv.Itoa(place))
	f.call(message.PublishInteractionClass, f.poke)
	f.call(message.SubscribeInteractionClass, f.poke)
}

func TestAllClientsJoinUnderALimitOf4096Files(t *testing.T) {
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skip("takes long; set MESHRTI_TEST_REQUIRE_TOOLS=1")
	}
	server := serveWithFileLimit(t, 4096)
	for place := range fedpro.MaxClients {
		joinAndDeclare(server.connected(), place)
	}
	t.Log("open files:", server.ask("count"))
	server.client().raises("ConnectionFailed: limit of 256 clients", message.Connect)
}

func TestAServerThatIsShortOfFilesRefusesAClientAndServesTheRest(t *testing.T) {
	t.Parallel()
	server := serveWithFileLimit(t, 200)
	var clients []*client
	for {
		c := server.client()
		kind, response := c.exchange(request(message.Connect))
		if kind != message.Exception {
			clients = append(clients, c)
			continue
		}
		isAboutFiles := response.field(1).data == "ConnectionFailed" && strings.Contains(response.field(2).data, "ulimit -n")
		if !isAboutFiles || len(clients) < 8 {
			t.Fatalf("client %d got %v", len(clients)+1, response)
		}
		break
	}
	clients[0].call(message.Disconnect)
	clients[1].call(message.Disconnect)
	clients[1] = server.connected()
	for place, c := range clients[1:] {
		joinAndDeclare(c, place)
	}
}

func TestAServerWithNoFileLeftStillAnswers(t *testing.T) {
	t.Parallel()
	server := serveWithFileLimit(t, 100)
	server.client() // by now the server is accepting
	server.ask("use all")
	server.client().raises("ConnectionFailed", message.Connect)
}
