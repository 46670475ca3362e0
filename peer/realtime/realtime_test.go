package realtime_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/realtime"
	"github.com/meshrti/meshrti/testnet"
)

var world = peer.Federation{Name: "world", Files: []string{"../testdata/world.xml"}}

func TestPacerNeverRunsAheadAndCatchesUp(t *testing.T) {
	testnet.Loopback(t, func(n *testnet.Net) {
		pacer := realtime.Pacer{Peer: n.Join(world, "a", peer.Config{}), Scale: 200}
		start := time.Now()
		if err := pacer.Start(); err != nil {
			t.Fatal(err)
		}
		for frame := int64(1); frame <= 40; frame++ {
			if frame == 10 {
				time.Sleep(50 * time.Millisecond)
			}
			f, err := pacer.AdvanceTo(t.Context(), peer.Int(frame))
			if err != nil || time.Since(start) < time.Duration(frame)*5*time.Millisecond {
				t.Fatalf("frame %d came after %v: %v", frame, time.Since(start), err)
			}
			// The sleep is ten frames long, and due times do not move for it.
			if frame >= 10 && frame < 18 && (!f.Overrun || !f.Missed) {
				t.Errorf("frame %d is %+v", frame, f)
			}
		}
		s := pacer.Stats()
		jitterShowsTheSleep := s.MaxJitter >= 45*time.Millisecond && s.P99Jitter >= s.MaxJitter*9/10
		if s.Frames != 40 || s.Missed < 8 || !jitterShowsTheSleep || s.MeanJitter >= s.MaxJitter {
			t.Errorf("%+v", s)
		}
	})
}

func TestWaitLimitEndsTheFrameWithoutALateFederate(t *testing.T) {
	testnet.Loopback(t, func(n *testnet.Net) {
		a := n.Join(world, "a", peer.Config{})
		slow := n.Join(world, "slow", peer.Config{})
		pacer := realtime.Pacer{Peer: a, Scale: 100, WaitLimit: 10 * time.Millisecond}
		_, regulateErr := slow.Regulate(t.Context(), peer.Int(1))
		_, constrainErr := a.Constrain(t.Context())
		startErr := pacer.Start()
		if err := errors.Join(regulateErr, constrainErr, startErr); err != nil {
			t.Fatal(err)
		}
		f, err := pacer.AdvanceTo(t.Context(), peer.Int(1))
		now, _ := a.QueryLogicalTime()
		leftSlowBehind := len(f.Without) == 1 && f.Without[0].Name == "slow"
		if err != nil || !leftSlowBehind || now.Int() != 1 || pacer.Stats().Forced != 1 {
			t.Errorf("at %v: %+v, %v", now, f, err)
		}
	})
}

func TestReadPolicies(t *testing.T) {
	read := func(text string) ([]peer.Policy, error) {
		path := filepath.Join(t.TempDir(), "policies.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return realtime.ReadPolicies(path)
	}
	got, err := read("\ufeff[[policy]]\r\nclass = 'Thing'\r\nattribute = 'Label'\r\n" +
		"deadline = '50ms'\r\nlifespan = '1s'\r\nkeep_latest = true\r\n" +
		"last_values = true\r\n[[policy]]\r\nclass = 'Note'\r\npriority = true\r\nlatency_budget = '100us'\r\n")
	want := []peer.Policy{
		{
			Class:      "Thing",
			Attribute:  "Label",
			Deadline:   50 * time.Millisecond,
			Lifespan:   time.Second,
			KeepLatest: true,
			LastValues: true,
		},
		{Class: "Note", Priority: true, LatencyBudget: 100 * time.Microsecond},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, cause := range map[string]string{
		"[[policy]]\ndeadline = 50":      "missing unit",
		"[[policy]]\nkeeplatest2 = true": "keeplatest2",
		"[[policy]]\nclass = ":           "line 2",
		strings.Repeat("#", 2<<20):       "too large",
	} {
		_, err := read(text)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "policies.toml") {
			t.Errorf("%.30q: %v", text, err)
		}
	}
}
