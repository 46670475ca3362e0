package monitor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Holdup is one federate being waited for, for one reason.
type Holdup struct {
	peer.Wait
	// Waiters is empty for a synchronization point that nobody has achieved yet.
	Waiters []string `json:"waiters"`
	// Seconds is how long the observer has seen it unchanged.
	Seconds float64 `json:"seconds"`
	// Text says all this in a sentence.
	Text string `json:"text"`
}

// findHoldups gathers the waits in the reports of f's federates.
func (f *Federation) findHoldups(reports []observe.Report) {
	byWait := map[peer.Wait]*Holdup{}
	add := func(w peer.Wait) *Holdup {
		if byWait[w] == nil {
			byWait[w] = &Holdup{Wait: w, Waiters: []string{}}
			f.Holdups = append(f.Holdups, byWait[w])
		}
		return byWait[w]
	}
	for _, r := range reports {
		if r.Execution != f.Execution {
			continue
		}
		for _, point := range r.Points {
			for _, handle := range point.Awaited {
				if m := f.byHandle[handle]; m != nil {
					add(peer.Wait{Kind: hla.WaitSynchronization, Federate: handle, Name: m.Name, Label: point.Label})
				}
			}
		}
		for _, w := range r.Waits {
			h := add(w)
			if self := f.byHandle[r.Self]; self != nil {
				h.Waiters = append(h.Waiters, self.Name)
			}
		}
	}
	for _, h := range f.Holdups {
		slices.Sort(h.Waiters)
		h.Waiters = slices.Compact(h.Waiters)
		h.Text = h.describe()
	}
}

func (h *Holdup) describe() string {
	var text string
	switch {
	case h.Kind == observe.WaitPause:
		text = "time is paused until `meshrti resume`"
	case h.Kind == hla.WaitTime && h.Bound.IsSet():
		text = fmt.Sprintf("%q holds time at %v", h.Name, h.Bound)
	case h.Kind == hla.WaitSynchronization:
		text = fmt.Sprintf("%q has not achieved synchronization point %q", h.Name, h.Label)
	case h.Kind == hla.WaitQueue:
		text = fmt.Sprintf("%q has no room for more messages", h.Name)
	case h.Kind == hla.WaitAnswer:
		text = fmt.Sprintf("%q does not answer", h.Name)
	default:
		text = h.String() + " is awaited"
	}

	if h.Seconds >= 1 {
		text += fmt.Sprintf(", for %.0f s", h.Seconds)
	}
	const mostNamed = 4
	named := h.Waiters[:min(len(h.Waiters), mostNamed)]
	if len(named) > 0 {
		text += "; waiting: " + Plain(strings.Join(named, ", "))
	}
	if len(h.Waiters) > mostNamed {
		text += fmt.Sprintf(" and %d more", len(h.Waiters)-mostNamed)
	}
	return text
}

// Plain escapes whatever a terminal could take for a command or a new line.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return plain.String()
}
