// Command hil runs a plant and its controller as two processes, in closed loop at 1 kHz.
// It fails unless every frame equals the same loop computed in one process.
package main

//go:generate go run github.com/meshrti/meshrti/cmd/meshrti fom gen --go -o fom.go rig.xml

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/realtime"
	"github.com/meshrti/meshrti/peer/typed"
	"github.com/meshrti/meshrti/testnet/launch"
)

//go:embed rig.xml
var fom []byte

func main() {
	length := flag.Duration("for", 5*time.Second, "how long to run")
	role := flag.String("role", "", "run only the plant, the controller, or a bare sleeping loop for comparison")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *role, *length)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "hil:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, role string, length time.Duration) error {
	frames := int64(length.Seconds() * frameRate)
	switch {
	case frames < 1 || length > 24*time.Hour:
		return fmt.Errorf("cannot run for %v: give 1ms to 24h", length)
	case role == "plant" || role == "controller":
		return federate(ctx, role, frames)
	case role == "bare":
		sleepOnly(frames)
		return nil
	case role != "":
		return fmt.Errorf("%q is not plant, controller or bare", role)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	plan := launch.Plan{Stdout: os.Stdout, Stderr: os.Stderr}
	for _, role := range []string{"plant", "controller", "bare"} {
		plan.Commands = append(plan.Commands, launch.Command{Name: role, Args: []string{self, "-role", role, "-for", length.String()}})
	}
	_, err = launch.Run(ctx, plan)
	return err
}

// sleepOnly shows how many frames this machine misses with no RTI at all.
func sleepOnly(frames int64) {
	const period = time.Second / frameRate
	missed := 0
	start := time.Now()
	for frame := range frames {
		due := start.Add(time.Duration(frame+1) * period)
		time.Sleep(time.Until(due))
		if time.Since(due) > period {
			missed++
		}
	}
	fmt.Printf("%d frames, %d missed\n", frames, missed)
}

// side is one federate, with the latest state of both.
type side struct {
	*peer.Peer
	plants      *typed.Objects[*Plant, PlantAttribute]
	controllers *typed.Objects[*Controller, ControllerAttribute]
	plant       Plant
	controller  Controller
	undecoded   error
}

func (s *side) reflect(r peer.Reflection) {
	s.undecoded = errors.Join(s.undecoded, s.plants.Decode(r.Values, &s.plant), s.controllers.Decode(r.Values, &s.controller))
}

func (s *side) join(ctx context.Context, role string) error {
	module, err := omt.Read("rig.xml", fom)
	if err != nil {
		return err
	}
	federation := peer.Federation{Name: "hil", Modules: []*omt.Module{module}, TimeType: peer.Integer64Time}
	s.Peer, err = peer.Join(ctx, federation, role, peer.Config{Callbacks: peer.Callbacks{ReflectAttributeValues: s.reflect}})
	if err != nil {
		return err
	}
	s.plants, err = BindPlant(s.Peer)
	if err != nil {
		return err
	}
	s.controllers, err = BindController(s.Peer)
	if err != nil {
		return err
	}
	_, err = s.Regulate(ctx, peer.Int(1))
	if err != nil {
		return err
	}
	_, err = s.Constrain(ctx)
	return errors.Join(err, s.plants.Publish(), s.plants.Subscribe(), s.controllers.Publish(), s.controllers.Subscribe())
}

func federate(ctx context.Context, role string, frames int64) (err error) {
	var s side
	defer func() {
		if s.Peer != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := s.join(ctx, role); err != nil {
		return err
	}
	register := s.controllers.Register
	if role == "plant" {
		register = s.plants.Register
	}
	object, err := register(ctx, "")
	pacer := realtime.Pacer{Peer: s.Peer, Scale: frameRate}
	err = errors.Join(err, s.WaitForFederates(ctx, 2), s.Synchronize(ctx, "start"), pacer.Start())
	if err != nil {
		return err
	}
	var law pid
	var expected reference
	for frame := range frames {
		next := peer.Int(frame + 1)
		if role == "plant" {
			s.plant = move(s.plant, s.controller)
			_, err = s.plants.Update(ctx, object, &s.plant, nil, peer.At(next))
		} else {
			s.controller = law.control(frame, s.plant)
			_, err = s.controllers.Update(ctx, object, &s.controller, nil, peer.At(next))
		}
		if err == nil {
			_, err = pacer.AdvanceTo(ctx, next)
		}
		err = errors.Join(err, s.undecoded)
		if err != nil {
			return err
		}
		if s.plant != expected.step(frame) {
			return fmt.Errorf("frame %d differs from the loop computed in one process", frame)
		}
	}
	stats := pacer.Stats()
	fmt.Printf("%d frames, %d missed, %d overruns; jitter mean %v, p99 %v, max %v; position %.6f, equal to the reference\n",
		stats.Frames, stats.Missed, stats.Overruns, stats.MeanJitter, stats.P99Jitter, stats.MaxJitter, s.plant.Position)
	return nil
}
