package processtest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/peer"
)

func TestMain(m *testing.M) {
	processtest.Main(m, func() {
		if err := fly(context.Background(), os.Getenv("MESHRTI_INDEX"), os.Args[1:]); err != nil {
			log.Fatal(err)
		}
	})
}

func TestThreeProcessesOnTheRPRModules(t *testing.T) {
	files, err := filepath.Glob("../../../../shared/foms/rpr2-modules/RPR-*.xml")
	if err != nil || len(files) == 0 {
		t.Skip("the RPR FOM 2 modules are not in ../shared/foms")
	}
	if len(files) != 14 {
		t.Fatalf("found %d modules, want 14", len(files))
	}
	for receiver, output := range processtest.Run(t, 3, files...) {
		for sender := range 3 {
			update := fmt.Sprintf("pilot-%d's Aircraft has Marking VIPER %[1]d\n", sender)
			interaction := fmt.Sprintf("pilot-%d's WeaponFire has EventIdentifier shot %[1]d\n", sender)
			for _, line := range []string{update, interaction} {
				wanted := sender != receiver
				if strings.Contains(output, line) != wanted {
					t.Errorf("process %d is wrong about %q:\n%s", receiver, line, output)
				}
			}
		}
	}
}

// fly sends for several rounds, because the FOM makes both classes best effort, and prints what it gets.
func fly(ctx context.Context, index string, files []string) (err error) {
	var p *peer.Peer
	p, err = peer.Join(ctx, peer.Federation{Name: "rpr", Files: files}, "pilot-"+index, peer.Config{Callbacks: peer.Callbacks{
		ReflectAttributeValues: func(r peer.Reflection) {
			from, _ := p.GetFederateName(r.Producer)
			model, _ := p.Model()
			for h, value := range r.Values.All() {
				fmt.Printf("%s's %s has %s %s\n", from, model.ObjectClasses[r.Class-1].Name, model.Attributes[h-1].Name, value)
			}
		},
		ReceiveInteraction: func(i peer.Interaction) {
			from, _ := p.GetFederateName(i.Producer)
			model, _ := p.Model()
			for h, value := range i.Values.All() {
				fmt.Printf("%s's %s has %s %s\n", from, model.InteractionClasses[i.Class-1].Name, model.Parameters[h-1].Name, value)
			}
		},
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	aircraft, marking, aircraftErr := p.ObjectClass("Aircraft", "Marking")
	fire, event, fireErr := p.InteractionClass("WeaponFire", "EventIdentifier")
	err = cmp.Or(
		aircraftErr,
		fireErr,
		p.PublishObjectClassAttributes(aircraft, marking),
		p.SubscribeObjectClassAttributes(aircraft, marking),
		p.PublishInteractionClass(fire),
		p.SubscribeInteractionClass(fire),
		p.WaitForFederates(ctx, 3))
	if err != nil {
		return err
	}
	viper, err := p.RegisterObjectInstance(ctx, aircraft, "")
	for round := 0; err == nil && round < 10; round++ {
		_, updateErr := p.UpdateAttributeValues(ctx, viper, []peer.AttributeValue{{Handle: marking[0], Data: []byte("VIPER " + index)}})
		_, sendErr := p.SendInteraction(ctx, fire, []peer.ParameterValue{{Handle: event[0], Data: []byte("shot " + index)}})
		err = cmp.Or(updateErr, sendErr, p.Synchronize(ctx, fmt.Sprint("round ", round)))
	}
	return err
}
