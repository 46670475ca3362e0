// Package export turns a recording into tables: one for each class, and one for all other events.
//
// plan.go chooses the tables and names them, table.go gives them their columns, and rows.go decodes events into batches of rows.
// A sink for each format writes those, on a goroutine of its own.
package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/meshrti/meshrti/peer/monitor/recording"
)

// Formats are the names of the formats.
var Formats = []string{"parquet", "csv", "sqlite", "jsonl"}

// Options says what to export, and where.
type Options struct {
	Format string
	// Output is a new file for SQLite, and for the other formats a folder that is new or empty.
	Output string
	// Classes, if there are any, choose the tables. A class includes its subclasses, and EventsTable names that table.
	Classes []string
	// Federates, From and To choose the rows, as in a recording.Query.
	Federates []string
	From, To  recording.Moment
	// Progress, if set, hears now and then what share is done.
	Progress func(share float64)
}

// Result says what was written.
type Result struct {
	Tables []Table `json:"tables"`
	Rows   uint64  `json:"rows"`
	// Undecoded counts the values that did not fit their datatypes. The column "undecoded" has their bytes.
	Undecoded uint64          `json:"undecoded"`
	Gaps      []recording.Gap `json:"gaps"`
	// Warnings says all that in words.
	Warnings []string `json:"warnings"`
}

// Table is a table that was written.
type Table struct {
	Name string `json:"name"`
	// Class is the full name of its class. It is empty for the table of events.
	Class string `json:"class"`
	File  string `json:"file"`
	Rows  uint64 `json:"rows"`
}

// sink writes tables in one format.
type sink interface {
	// begin starts some tables, and sets the file of each. The batches of those follow, and then end.
	begin(tables []*table) error
	write(b *batch) error
	end() error
	// close ends the export. Unless it is to be kept, close removes all that the sink has made.
	close(keep bool) error
}

func openSink(format, output string) (sink, error) {
	switch format {
	case "parquet":
		return openFolder(output, ".parquet", newParquetFiles())
	case "csv":
		return openFolder(output, ".csv", newCSVFile)
	case "jsonl":
		return openFolder(output, ".jsonl", newJSONLinesFile)
	case "sqlite":
		return openDatabase(output)
	}
	return nil, fmt.Errorf("the format %q is none of %s", format, strings.Join(Formats, ", "))
}

// Export writes the tables. It overwrites nothing, and leaves nothing behind if it fails.
func Export(ctx context.Context, from *recording.Recording, options Options) (Result, error) {
	info := from.Info()
	if err := info.CheckFederates(options.Federates); err != nil {
		return Result{}, err
	}
	tables, err := planTables(from.Model(), info, options)
	if err != nil {
		return Result{}, err
	}
	out, err := openSink(options.Format, options.Output)
	if err != nil {
		return Result{}, err
	}

	x := &exporter{recording: from, info: info, options: options, sink: out}
	passes := splitIntoPasses(tables)
	for i, pass := range passes {
		x.passShare = 1 / float64(len(passes))
		x.doneShare = float64(i) * x.passShare
		err = x.export(ctx, pass)
		if err != nil {
			break
		}
	}
	err = errors.Join(err, out.close(err == nil))
	if err != nil {
		return Result{}, err
	}
	return x.result(tables), nil
}

// splitIntoPasses bounds the memory and the open files of an export with very many classes, which reads the file more than once.
func splitIntoPasses(tables []*table) (passes [][]*table) {
	const mostColumnsInPass = 1500
	columns := 0
	for _, t := range tables {
		columns += len(t.columns)
		if len(passes) == 0 || columns > mostColumnsInPass {
			passes = append(passes, nil)
			columns = len(t.columns)
		}
		passes[len(passes)-1] = append(passes[len(passes)-1], t)
	}
	return passes
}

type exporter struct {
	recording *recording.Recording
	info      recording.Info
	options   Options
	sink      sink
	// doneShare is the share of the passes before this one, and passShare that of one pass.
	doneShare, passShare float64

	gaps      []recording.Gap
	undecoded uint64
}

// export writes some tables in one pass over the recording.
func (x *exporter) export(ctx context.Context, tables []*table) error {
	const batchesInFlight = 8
	if err := x.sink.begin(tables); err != nil {
		return err
	}
	full := make(chan *batch, batchesInFlight)
	free := make(chan *batch, 2*batchesInFlight)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for b := range full {
			if err := x.sink.write(b); err != nil {
				return err
			}
			select {
			case free <- b:
			default:
			}
		}
		return nil
	})
	group.Go(func() error {
		defer close(full)
		return x.decode(ctx, tables, full, free)
	})

	if err := group.Wait(); err != nil {
		return err
	}
	return x.sink.end()
}

// decode turns events into batches, and sends them to full.
func (x *exporter) decode(ctx context.Context, tables []*table, full chan<- *batch, free <-chan *batch) error {
	d := newDecoder(x.recording.Model(), x.info.Began, tables, free)
	for e, err := range x.recording.Events(x.queryFor(tables)) {
		if err != nil {
			return err
		}
		if e.Kind == recording.Missing && !slices.Contains(x.gaps, *e.Gap) {
			x.gaps = append(x.gaps, *e.Gap)
		}
		b := d.add(e)
		if b == nil {
			continue
		}
		if err := send(ctx, full, b); err != nil {
			return err
		}
		if x.options.Progress != nil {
			x.options.Progress(x.doneShare + x.passShare*float64(e.Number)/float64(max(x.info.Events, 1)))
		}
	}

	x.undecoded += d.undecoded
	for _, t := range tables {
		if t.batch == nil {
			continue
		}
		if err := send(ctx, full, t.batch); err != nil {
			return err
		}
		t.batch = nil
	}
	return nil
}

func send(ctx context.Context, full chan<- *batch, b *batch) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case full <- b:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// queryFor lets the reader skip the parts of the file that have nothing for some tables.
func (x *exporter) queryFor(tables []*table) recording.Query {
	query := recording.Query{From: x.options.From, To: x.options.To, Federates: x.options.Federates}
	if slices.ContainsFunc(tables, func(t *table) bool { return t.kind == otherEvents }) {
		return query
	}
	query.Kinds = []recording.Kind{recording.Updated, recording.Interacted}
	for _, t := range tables {
		t.addTo(&query)
	}
	return query
}

func (x *exporter) result(tables []*table) Result {
	result := Result{Tables: []Table{}, Undecoded: x.undecoded, Gaps: append([]recording.Gap{}, x.gaps...), Warnings: []string{}}
	for _, t := range tables {
		result.Tables = append(result.Tables, Table{Name: t.name, Class: t.fullName, File: t.file, Rows: t.rows})
		result.Rows += t.rows
	}
	for _, gap := range x.gaps {
		result.Warnings = append(result.Warnings, gap.String())
	}
	if x.undecoded > 0 {
		result.Warnings = append(result.Warnings,
			fmt.Sprintf("the FOM's datatypes do not fit %d %s, whose bytes are in the column undecoded",
				x.undecoded, english.PluralWord(int(x.undecoded), "value", "")))
	}
	if x.info.Mixed {
		result.Warnings = append(result.Warnings, "this file of version 1 spans a restore, and does not say which rows that undid")
	}
	return result
}
