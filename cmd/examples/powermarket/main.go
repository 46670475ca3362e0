// Command powermarket clears a power market. It starts a federate for each country, the microservice
// proxy and two services as processes, and prints what the countries were awarded.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
)

const (
	// mostCountries leaves room for proxies among the 256 peers that an execution can have.
	mostCountries = 250
	mostHours     = 10_000
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "powermarket:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	if len(args) > 0 && args[0] == playCommand {
		return play(ctx, args[1:], out)
	}
	flags := flag.NewFlagSet("powermarket", flag.ExitOnError)
	casePath := flags.String("case", "", "the grid, as a JSON `FILE` (default: the PJM five-bus system)")
	hours := flags.Int("hours", 1, "how many hours to clear")
	asJSON := flags.Bool("json", false, "print the first hour's cost, dispatch and prices as JSON")
	_ = flags.Parse(args) // It exits on an error.

	grid := market.FiveBus()
	if *casePath != "" {
		grid, err = market.ReadCase(*casePath)
		if err != nil {
			return err
		}
	}
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case *hours < 1 || *hours > mostHours:
		return fmt.Errorf("--hours must be from 1 to %d", mostHours)
	case len(grid.Buses) > mostCountries:
		return fmt.Errorf("the case has %d buses, and a federation has room for %d countries", len(grid.Buses), mostCountries)
	}

	awards, err := clearMarket(ctx, grid, *hours)
	if err != nil {
		return err
	}
	if !*asJSON {
		return printTable(out, grid, awards)
	}
	clearing, err := grid.Gather(awards[0])
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(clearing)
}

func printTable(out io.Writer, grid market.Case, awards [][]market.Award) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	var failures error
	row := func(format string, cells ...any) {
		_, err := fmt.Fprintf(table, format+"\t\n", cells...)
		failures = errors.Join(failures, err)
	}
	row("HOUR\tBUS\tLOAD MW\tDISPATCH MW\tPRICE $/MWh\tCOST $")
	for hour, byBus := range awards {
		buses := grid.AtHour(hour + 1).Buses
		var load, cost float64
		for i, award := range byBus {
			row("%d\t%d\t%.1f\t%s\t%.3f\t%.2f", award.Hour, i+1, buses[i].Load, formatDispatch(award), award.Price, award.Cost)
			load += buses[i].Load
			cost += award.Cost
		}
		row("%d\tall\t%.1f\t\t\t%.2f", hour+1, load, cost)
	}
	return errors.Join(failures, table.Flush())
}

// formatDispatch writes the power of a country's units as a sum, or as "-" if it has none.
func formatDispatch(award market.Award) string {
	if len(award.Dispatch) == 0 {
		return "-"
	}
	var terms []string
	for _, power := range award.Dispatch {
		terms = append(terms, fmt.Sprintf("%.3f", power))
	}
	return strings.Join(terms, " + ")
}
