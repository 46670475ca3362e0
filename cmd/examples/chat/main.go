// Command chat is a group chat on HLA 1.3 routing spaces. Members fall into groups 1 and 0 in turn.
//
//	go run ./cmd/examples/chat --name NAME
//
// A line goes to the others in the group. "/group 0" or "/group 1" addresses that group, and "exit" leaves.
package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

//go:embed chat.fed
var fed []byte

const longestLine = 1 << 20

type member struct {
	*peer.Peer
	name       string
	class      peer.InteractionClassHandle
	parameters []peer.ParameterHandle // name, sentence
	dimension  peer.DimensionHandle
	// to is the group that sendRegion covers.
	to         uint64
	sendRegion peer.RegionHandle
}

func main() {
	name := flag.String("name", "", "what the others see before your lines")
	flag.Parse()
	if *name == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: chat --name NAME")
		os.Exit(2)
	}
	if err := run(context.Background(), *name); err != nil {
		fmt.Fprintln(os.Stderr, "chat:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, name string) (err error) {
	m := &member{name: name}
	m.Peer, err = peer.Connect(peer.Config{CallbackModel: peer.Immediate, Callbacks: peer.Callbacks{ReceiveInteraction: m.show}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if err := m.join(ctx); err != nil {
		return err
	}
	fmt.Println("group", m.to)
	if err := m.talk(ctx); err != nil {
		return err
	}
	if err := m.ResignFederationExecution(ctx, peer.NoAction); err != nil {
		return err
	}
	// Only the last member can destroy the federation, and two may leave at once.
	err = m.DestroyFederationExecution(ctx, "chat")
	if errors.Is(err, peer.ErrFederatesCurrentlyJoined) || errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		return nil
	}
	return err
}

func (m *member) join(ctx context.Context) error {
	module, err := omt.Read("chat.fed", fed)
	if err != nil {
		return err
	}
	handle, err := m.CreateAndJoin(ctx, peer.Federation{Name: "chat", Modules: []*omt.Module{module}}, peer.Federate{Name: m.name})
	if err != nil {
		return err
	}
	m.to = uint64(handle % 2)
	m.class, m.parameters, err = m.InteractionClass("chat_group", "name", "sentence")
	if err != nil {
		return err
	}
	m.dimension, err = m.GetDimensionHandle("group.groupid")
	if err != nil {
		return err
	}
	m.sendRegion, err = m.NewSpaceRegion("group", m.point())
	if err != nil {
		return err
	}
	own, err := m.NewSpaceRegion("group", m.point())
	if err != nil {
		return err
	}
	return cmp.Or(
		m.PublishInteractionClass(m.class),
		m.SubscribeInteractionClassWithRegions(m.class, []peer.RegionHandle{own}),
		// This returns once every peer has it, and so has the subscription before it.
		m.SetAutomaticResignDirective(ctx, peer.NoAction))
}

// point is the addressed group as an extent. In HLA 1.3, equal bounds mean that one value.
func (m *member) point() peer.Extent {
	return peer.Extent{{Dimension: m.dimension, Lower: m.to, Upper: m.to}}
}

func (m *member) talk(ctx context.Context) (err error) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, longestLine)
	for err == nil && lines.Scan() {
		switch line := lines.Text(); line {
		case "exit":
			return nil
		case "/group 0", "/group 1":
			m.to = uint64(line[len(line)-1] - '0')
			err = m.MoveRegion(m.sendRegion, m.point())
		default:
			values := []peer.ParameterValue{{Handle: m.parameters[0], Data: []byte(m.name)}, {Handle: m.parameters[1], Data: []byte(line)}}
			_, err = m.SendInteraction(ctx, m.class, values, peer.InRegions(m.sendRegion), peer.Tag(strconv.AppendUint(nil, m.to, 10)))
		}
	}
	return cmp.Or(err, lines.Err())
}

// show prints a line, without the control characters by which a sender could steer the terminal.
func (m *member) show(i peer.Interaction) {
	name, _ := i.Values.Get(m.parameters[0])
	sentence, _ := i.Values.Get(m.parameters[1])
	fmt.Println(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, name.String()+": "+sentence.String()))
}
