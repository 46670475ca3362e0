package processes_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// A process takes these orders on its standard input. Any other line is a firewall rule.
const (
	orderReset          = "reset connections at the end"
	orderStopForwarder  = "stop the forwarder"
	orderStartForwarder = "start the forwarder"
)

func obey(order string) {
	switch order {
	case orderReset:
		resetAtEnd()
	case orderStopForwarder:
		forwarder.stop()
	case orderStartForwarder:
		forwarder.start()
	default:
		firewall(order)
	}
}

// firewall filters all that enters this test host.
func firewall(rule string) {
	nftables("table ip wall {\nchain in {\ntype filter hook input priority 0\niifname eth0 " + rule + "\n}\n}\n")
}

// nftables loads a table, unless this might be a real host.
func nftables(table string) {
	adapter := must(net.InterfaceByName("eth0"))
	if !strings.HasPrefix(adapter.HardwareAddr.String(), "02:00:0a:4d") {
		check(errors.New("not on a test host"))
	}
	nft := exec.Command("sh", "-c", "PATH=$PATH:/usr/sbin:/sbin nft -f -")
	nft.Stdin = strings.NewReader(table)
	nft.Stderr = os.Stderr
	check(nft.Run())
}

const (
	// gossipPort is the first gossip port, which the only peer of a host takes.
	gossipPort    = 23501
	forwarderPort = 22000
)

// portForwarder carries TCP connections in user space, as docker-proxy does.
type portForwarder struct {
	mutex sync.Mutex
	open  []io.Closer
}

var forwarder portForwarder

func divertToForwarder() {
	nftables(fmt.Sprintf("table ip divert {\nchain in {\ntype nat hook prerouting priority -100\n"+
		"iifname eth0 tcp dport %d redirect to :%d\n}\n}\n", gossipPort, forwarderPort))
	forwarder.start()
}

func (f *portForwarder) start() {
	listener := must(net.Listen("tcp4", fmt.Sprint(":", forwarderPort)))
	f.keep(listener)
	go func() {
		for {
			outer, err := listener.Accept()
			if err != nil {
				return
			}
			f.keep(outer)
			go f.carry(outer)
		}
	}()
}

func (f *portForwarder) carry(outer net.Conn) {
	defer func() { _ = outer.Close() }()
	inner, err := net.DialTCP("tcp4", nil, &net.TCPAddr{IP: outer.LocalAddr().(*net.TCPAddr).IP, Port: gossipPort})
	if err != nil {
		return
	}
	f.keep(inner)
	go func() {
		_, _ = io.Copy(inner, outer)
		_ = inner.CloseWrite()
	}()
	_, _ = io.Copy(outer, inner)
}

func (f *portForwarder) keep(c io.Closer) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.open = append(f.open, c)
}

func (f *portForwarder) stop() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	const listenerAndOneConnection = 3
	if len(f.open) < listenerAndOneConnection {
		check(errors.New("the forwarder has carried no connection"))
	}
	for _, c := range f.open {
		_ = c.Close()
	}
	f.open = nil
}
