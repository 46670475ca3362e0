package main

import (
	"bytes"
	"os"
	"regexp"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
)

func TestMain(m *testing.M) { processtest.Main(m, main) }

func TestTheTutorialShowsThisProgram(t *testing.T) {
	program, err := os.ReadFile("main.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(page, program) {
		t.Error("docs/tutorial.md does not hold main.go as it is")
	}
}

func TestTwoGreetEachOther(t *testing.T) {
	want := regexp.MustCompile(`^time 1: "hello" from federate [12]\ntime 2: .*\ntime 3: .*\n$`)
	outputs := processtest.Run(t, 2)
	if !want.MatchString(outputs[0]) || !want.MatchString(outputs[1]) || outputs[0] == outputs[1] {
		t.Errorf("got %q", outputs)
	}
}
