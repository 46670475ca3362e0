package main

import (
	"bytes"
	"crypto/rand"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/codegen"
)

func TestMain(m *testing.M) {
	if os.Getenv("HIL_TEST_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func TestTwoProcessesMatchTheReference(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-for", "1200ms")
	cmd.Env = append(cmd.Environ(), "HIL_TEST_MAIN=1", "MESHRTI_INTERFACE=127.0.0.0/8", "MESHRTI_KEY="+rand.Text())
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	matched := strings.Count(string(output), "equal to the reference")
	finished := strings.Count(string(output), "1200 frames")
	if matched != 2 || finished != 3 {
		t.Fatalf("want two federates that match and three roles that finish; got %s", output)
	}
}

func TestTheControllerReachesEachTarget(t *testing.T) {
	var loop reference
	var trajectory []Plant
	for frame := range int64(2 * frameRate) {
		trajectory = append(trajectory, loop.step(frame))
	}
	first := trajectory[frameRate-1].Position
	second := trajectory[2*frameRate-1].Position
	if math.Abs(first-1) > 0.02 || math.Abs(second+1) > 0.02 {
		t.Errorf("the mass ends its first seconds at %v and %v", first, second)
	}
}

func TestGeneratedCodeIsCurrent(t *testing.T) {
	model, err := omt.Load("rig.xml")
	if err != nil {
		t.Fatal(err)
	}
	fresh, err := codegen.Go(model, codegen.GoOptions{Package: "main"})
	if err != nil {
		t.Fatal(err)
	}
	if committed, _ := os.ReadFile("fom.go"); !bytes.Equal(committed, fresh.Source) {
		t.Error("fom.go is out of date; run go generate")
	}
}
