// Command chat is a group chat on HLA 1.3 routing spaces. Members fall into groups 1 and 0 in turn.
//
//	go run ./cmd/examples/chat --name NAME
//
// A line goes to the others in the group. "/group 0" or "/group 1" addresses that group, and "exit" leaves.
package main

import (
	"bufio"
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

// longestLine is the limit on one line of input, in bytes.
const longestLine = 1 << 20

// member is one federate of the chat.
type member struct {
	*peer.Peer
	name string

	class             peer.InteractionClassHandle
	nameParameter     peer.ParameterHandle
	sentenceParameter peer.ParameterHandle
	dimension         peer.DimensionHandle

	// addressed is the group that gets this member's lines. It is the one point that sendRegion covers.
	addressed  uint64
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
	m.Peer, err = peer.Connect(peer.Config{
		CallbackModel: peer.Immediate,
		Callbacks:     peer.Callbacks{ReceiveInteraction: m.show},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()

	if err := m.join(ctx); err != nil {
		return err
	}
	if err := m.declare(ctx); err != nil {
		return err
	}
	fmt.Println("group", m.addressed)
	if err := m.talk(ctx); err != nil {
		return err
	}
	return m.leave(ctx)
}

// join joins the federation execution, and looks up the handles that the chat uses.
func (m *member) join(ctx context.Context) error {
	module, err := omt.Read("chat.fed", fed)
	if err != nil {
		return err
	}
	federation := peer.Federation{Name: "chat", Modules: []*omt.Module{module}}
	handle, err := m.CreateAndJoin(ctx, federation, peer.Federate{Name: m.name})
	if err != nil {
		return err
	}
	m.addressed = uint64(handle % 2) // A member starts by addressing its own group.

	class, parameters, err := m.InteractionClass("chat_group", "name", "sentence")
	if err != nil {
		return err
	}
	m.class = class
	m.nameParameter = parameters[0]
	m.sentenceParameter = parameters[1]
	m.dimension, err = m.GetDimensionHandle("group.groupid")
	return err
}

// declare publishes lines, and subscribes to those of the member's own group.
func (m *member) declare(ctx context.Context) (err error) {
	m.sendRegion, err = m.NewSpaceRegion("group", m.point())
	if err != nil {
		return err
	}
	ownGroup, err := m.NewSpaceRegion("group", m.point())
	if err != nil {
		return err
	}
	if err := m.PublishInteractionClass(m.class); err != nil {
		return err
	}
	if err := m.SubscribeInteractionClassWithRegions(m.class, []peer.RegionHandle{ownGroup}); err != nil {
		return err
	}
	// This call returns once every peer knows the directive. By then they all know the subscription too.
	return m.SetAutomaticResignDirective(ctx, peer.NoAction)
}

// point is the addressed group as an extent. In HLA 1.3, equal bounds mean that one value.
func (m *member) point() peer.Extent {
	return peer.Extent{{Dimension: m.dimension, Lower: m.addressed, Upper: m.addressed}}
}

// talk acts on each line of the standard input, until "exit" or the end of the input.
func (m *member) talk(ctx context.Context) error {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		var err error
		line := lines.Text()
		switch line {
		case "exit":
			return nil
		case "/group 0":
			err = m.address(0)
		case "/group 1":
			err = m.address(1)
		default:
			err = m.say(ctx, line)
		}
		if err != nil {
			return err
		}
	}
	return lines.Err()
}

// address directs the lines that follow to a group.
func (m *member) address(group uint64) error {
	m.addressed = group
	return m.MoveRegion(m.sendRegion, m.point())
}

// say sends a line to the addressed group.
func (m *member) say(ctx context.Context, line string) error {
	values := []peer.ParameterValue{
		{Handle: m.nameParameter, Data: []byte(m.name)},
		{Handle: m.sentenceParameter, Data: []byte(line)},
	}
	tag := []byte(strconv.FormatUint(m.addressed, 10))
	_, err := m.SendInteraction(ctx, m.class, values, peer.InRegions(m.sendRegion), peer.Tag(tag))
	return err
}

// leave resigns, and destroys the federation execution if nobody is left in it.
func (m *member) leave(ctx context.Context) error {
	if err := m.ResignFederationExecution(ctx, peer.NoAction); err != nil {
		return err
	}
	// Only the last member can destroy the execution, and two may leave at once.
	err := m.DestroyFederationExecution(ctx, "chat")
	if errors.Is(err, peer.ErrFederatesCurrentlyJoined) || errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		return nil
	}
	return err
}

// show prints a line that another member has sent.
func (m *member) show(interaction peer.Interaction) {
	name, _ := interaction.Values.Get(m.nameParameter)
	sentence, _ := interaction.Values.Get(m.sentenceParameter)
	line := name.String() + ": " + sentence.String()
	fmt.Println(strings.Map(replaceControl, line))
}

// replaceControl replaces the control characters by which a sender could steer the terminal.
func replaceControl(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}
