package guest_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor/guest"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
)

// restore restores a save, or fails the test. The callbacks that were saved are left waiting.
func restore(r *rig.Rig, label string, all ...*listener) {
	r.Check(all[0].RequestFederationRestore(label))
	for _, waiting := range all {
		for !waiting.restored {
			for _, l := range all {
				if !l.restored {
					rig.Must(l.EvokeCallback(r.Context(), time.Millisecond))
				}
			}
		}
	}
}

func TestReleasedSavesWithToolsOpen(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		label     string
		recording bool
		plain     []string
	}{
		{label: "recorded"},
		{label: "recorded", recording: true},
		{label: "sent", plain: []string{"none guest 00000005 "}},
	} {
		r := rig.New(t)
		ctx := t.Context()
		r.Settings.SaveDir = "testdata/released/saves"
		bob := listenAs(r, "bob")
		amy := listenAs(r, "amy")
		var done <-chan guest.Summary
		if c.recording {
			done = record(r, io.Discard)
		}
		restore(r, c.label, amy, bob)
		r.Drive(amy.Federate, rig.Must(amy.GetObjectInstanceHandle("red")), 9, peer.At(peer.Int(5)))
		r.Check(amy.AdvanceTo(ctx, peer.Int(9)))
		r.Check(bob.AdvanceTo(ctx, peer.Int(9)))
		want := []string{"3 red 00000007 ", "4 horn 00000008 ", "5 red 00000009 "}
		if !slices.Equal(bob.stamped, want) || !slices.Equal(bob.plain, c.plain) {
			t.Errorf("%+v: got %q and %q", c, bob.stamped, bob.plain)
		}
		if _, err := bob.GetObjectInstanceHandle("guest"); !errors.Is(err, peer.ErrObjectInstanceNotKnown) {
			t.Errorf("%+v: the tool's object gives %v", c, err)
		}
		r.Check(amy.Close())
		r.Check(bob.Close())
		if !c.recording {
			continue
		}
		summary := <-done
		if summary.Updates != 1 {
			t.Errorf("%+v: the update after the restore was not recorded", c)
		}
	}
}

func TestReleasedRecordingsOpen(t *testing.T) {
	t.Parallel()
	got, summary := replay(t, rig.Must(os.ReadFile("testdata/released/plain.rec")), guest.Playback{})
	want := []string{"2.5 red 00000002 t", "3 red 00000003 ", "5 horn 00000005 ", "6 horn at red  "}
	wantPlain := []string{"none horn 00000001 untimed"}
	if summary.Cut || summary.Mixed || !slices.Equal(got.stamped, want) || !slices.Equal(got.plain, wantPlain) {
		t.Errorf("got %+v, with %q and %q", summary, got.stamped, got.plain)
	}

	// The file does not say where the save was, so both branches come.
	got, summary = replay(t, rig.Must(os.ReadFile("testdata/released/restored.rec")), guest.Playback{})
	want = []string{"1 red 00000001 ", "2 red 00000014 ", "2 red 00000002 ", "3 red 0000001e ", "3 red 00000003 ", "5 red 00000005 "}
	if summary.Cut || !summary.Mixed || !slices.Equal(got.stamped, want) {
		t.Errorf("got %+v, with %q", summary, got.stamped)
	}
}

func TestSendWaitsOutASave(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Settings.SaveDir = t.TempDir()
	f := r.Join("saver", peer.Callbacks{})
	r.Check(f.RequestFederationSave(t.Context(), "noon", peer.Time{}))
	message := guest.Sending{Settings: r.Settings, Federation: rig.Federation, Class: "Horn", Values: map[string]json.RawMessage{}}
	briefly, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if err := guest.Send(briefly, message); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("during the save, got %v", err)
	}
}
