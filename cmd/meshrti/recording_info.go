package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/recording"
)

// recordingReport is what recording info prints.
type recordingReport struct {
	recording.Header
	Version   int       `json:"version"`
	Bytes     int64     `json:"bytes"`
	Seconds   float64   `json:"seconds"`
	FirstTime peer.Time `json:"first_time"`
	LastTime  peer.Time `json:"last_time"`
	Events    uint64    `json:"events"`
	Undone    uint64    `json:"undone"`
	traffic
	Federates []federateReport `json:"federates"`
	Classes   []classReport    `json:"classes"`
	// Milestones has the synchronization points, the saves and the restores.
	Milestones []recording.Milestone `json:"milestones"`
	Gaps       []recording.Gap       `json:"gaps"`
	// Verified says that the gaps are all there are.
	Verified bool `json:"verified"`
	Mixed    bool `json:"mixed,omitempty"`
}

type traffic struct {
	Objects      uint64 `json:"objects"`
	Updates      uint64 `json:"updates"`
	Interactions uint64 `json:"interactions"`
}

type federateReport struct {
	Name string `json:"name"`
	traffic
	Stays []recording.Stay `json:"stays"`
}

type classReport struct {
	Name string `json:"name"`
	traffic
}

func recordingInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Summarize a recording: its times, federates, classes and gaps",
		Args:  cobra.ExactArgs(1),
	}
	quick := cmd.Flags().Bool("quick", false, "read only the index, and so miss any damage within the file")
	asJSON := cmd.Flags().Bool("json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withRecording(args[0], func(r *recording.Recording) (err error) {
			info := r.Info()
			if !*quick {
				info.Gaps, err = r.Verify()
			}
			if err != nil {
				return err
			}
			report := reportOn(info, r.Model())
			report.Verified = !*quick
			return printResult(cmd, *asJSON, report, report.String())
		})
	}
	return cmd
}

func (t *traffic) add(c recording.Count) {
	switch c.Kind {
	case recording.Discovered:
		t.Objects += c.Events
	case recording.Updated:
		t.Updates += c.Events
	case recording.Interacted:
		t.Interactions += c.Events
	}
}

func reportOn(info recording.Info, model *omt.Model) recordingReport {
	report := recordingReport{
		Header: info.Header, Version: info.Version, Bytes: info.Size, Seconds: info.Duration.Seconds(),
		FirstTime: info.FirstTime, LastTime: info.LastTime, Events: info.Events, Undone: info.Undone, Mixed: info.Mixed,
		Federates: []federateReport{}, Classes: []classReport{}, Milestones: []recording.Milestone{},
		Gaps: append([]recording.Gap{}, info.Gaps...),
	}
	federates := map[string]int{}
	for _, stay := range info.Federates {
		_, isListed := federates[stay.Name]
		if !isListed {
			federates[stay.Name] = len(report.Federates)
			report.Federates = append(report.Federates, federateReport{Name: stay.Name})
		}
		f := &report.Federates[federates[stay.Name]]
		f.Stays = append(f.Stays, stay)
	}

	for _, c := range info.Counts {
		report.add(c)
		report.addToClass(c, model)
		i, isListed := federates[c.Federate]
		if isListed {
			report.Federates[i].add(c)
		}
	}
	slices.SortFunc(report.Classes, func(a, b classReport) int { return strings.Compare(a.Name, b.Name) })

	for _, m := range info.Milestones {
		if m.Kind == recording.PointSynchronized || m.Kind == recording.Saved || m.Kind == recording.Restored {
			report.Milestones = append(report.Milestones, m)
		}
	}
	return report
}

func (r *recordingReport) addToClass(c recording.Count, model *omt.Model) {
	var name string
	switch c.Kind {
	case recording.Discovered, recording.Updated:
		name = model.ObjectClasses[c.Class-1].FullName
	case recording.Interacted:
		name = model.InteractionClasses[c.Class-1].FullName
	default:
		return
	}
	i := slices.IndexFunc(r.Classes, func(class classReport) bool { return class.Name == name })
	if i < 0 {
		i = len(r.Classes)
		r.Classes = append(r.Classes, classReport{Name: name})
	}
	r.Classes[i].add(c)
}

func (t traffic) cells() []string {
	return []string{strconv.FormatUint(t.Objects, 10), strconv.FormatUint(t.Updates, 10), strconv.FormatUint(t.Interactions, 10)}
}

func secondsText(d time.Duration) string { return fmt.Sprintf("%.3f s", d.Seconds()) }

// String returns the report as text.
func (r recordingReport) String() string {
	text := fmt.Sprintf("%q, recorded for %.3f s", r.Federation, r.Seconds)
	if !r.Began.IsZero() {
		text += " from " + r.Began.Format(time.RFC3339)
	}
	text += fmt.Sprintf(". The file has version %d and %s.\n", r.Version, humanize.Bytes(uint64(r.Bytes)))
	text += fmt.Sprintf("It has %s, among them %s, %s and %s.\n",
		counted(r.Events, "event"), counted(r.Objects, "object"), counted(r.Updates, "update"), counted(r.Interactions, "interaction"))
	if r.FirstTime.IsSet() {
		text += fmt.Sprintf("Its timestamps go from %v to %v.\n", r.FirstTime, r.LastTime)
	}
	if r.Undone > 0 {
		text += fmt.Sprintf("Restores undid %s.\n", counted(r.Undone, "event"))
	}
	if r.Mixed {
		text += "It spans a restore, and its version does not say which events that undid.\n"
	}

	classes := [][]string{{"CLASS", "OBJECTS", "UPDATES", "INTERACTIONS"}}
	for _, c := range r.Classes {
		classes = append(classes, append([]string{c.Name}, c.cells()...))
	}
	for _, rows := range [][][]string{r.federateRows(), classes, r.milestoneRows()} {
		if len(rows) > 1 {
			text += "\n" + plainTable(rows)
		}
	}

	text += "\n"
	for _, gap := range r.Gaps {
		text += "Gap: " + monitor.Plain(gap.String()) + ".\n"
	}
	if len(r.Gaps) == 0 {
		text += either(r.Verified, "It has no gap.\n", "It has its end. The rest was not checked.\n")
	}
	return text
}

func (r *recordingReport) federateRows() [][]string {
	rows := [][]string{{"FEDERATE", "TYPE", "JOINED", "LEFT", "OBJECTS", "UPDATES", "INTERACTIONS"}}
	for _, f := range r.Federates {
		counts := f.cells()
		for _, stay := range f.Stays {
			left := either(stay.Stayed, "-", secondsText(stay.Left)+either(stay.Lost, ", lost", ""))
			rows = append(rows, append([]string{f.Name, stay.Type, secondsText(stay.Joined), left}, counts...))
			counts = []string{"", "", ""} // They are for all its stays.
		}
	}
	return rows
}

func (r *recordingReport) milestoneRows() [][]string {
	const mostShown = 20
	rows := [][]string{{"AT", "EVENT", "LABEL"}}
	for _, m := range r.Milestones[:min(len(r.Milestones), mostShown)] {
		rows = append(rows, []string{secondsText(m.At), m.Kind.String(), m.Label})
	}
	if len(r.Milestones) > mostShown {
		rows = append(rows, []string{"", fmt.Sprintf("and %d more, which --json lists", len(r.Milestones)-mostShown), ""})
	}
	return rows
}
