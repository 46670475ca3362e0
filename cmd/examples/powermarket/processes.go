package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/testnet/launch"
)

// stage is a folder and a key that the processes of one market share.
type stage struct{ program, dir, key string }

func (s stage) command(role string) launch.Command {
	return launch.Command{
		Name: role, Args: []string{s.program, playCommand, role, s.dir},
		Env: []string{"MESHRTI_KEY=" + s.key},
	}
}

// clearMarket runs every process of a market, and returns the awards by hour and then by bus.
func clearMarket(ctx context.Context, grid market.Case, hours int) (_ [][]market.Award, err error) {
	s := stage{key: rand.Text()}
	s.program, err = os.Executable()
	if err != nil {
		return nil, err
	}
	s.dir, err = os.MkdirTemp("", "powermarket")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.dir)) }()
	for _, role := range []string{"flow", "exchange"} {
		group, err := s.startService(ctx, role)
		if err != nil {
			return nil, err
		}
		defer func() { _, _ = group.Stop() }() // the countries report a service that has failed
	}
	return s.runFederation(ctx, setup{Grid: grid, Hours: hours})
}

// startService returns once the service listens.
func (s stage) startService(ctx context.Context, role string) (*launch.Group, error) {
	listening := make(chan struct{})
	ended := make(chan error, 1)
	markListening := sync.OnceFunc(func() { close(listening) })
	group, err := launch.Start(ctx, launch.Plan{
		Commands: []launch.Command{s.command(role)},
		OnLine:   func(int, string) { markListening() },
	})
	if err != nil {
		return nil, err
	}
	go func() {
		_, err := group.Wait()
		ended <- cmp.Or(err, fmt.Errorf("the %s service has ended", role))
	}()
	select {
	case <-listening:
		return group, nil
	case err := <-ended:
		return nil, err
	}
}

// runFederation runs the countries and the proxy, and returns the awards by hour and then by bus.
func (s stage) runFederation(ctx context.Context, given setup) ([][]market.Award, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(given); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, setupFile), encoded.Bytes(), 0o600); err != nil {
		return nil, err
	}

	countries := s.command("country")
	countries.Count = len(given.Grid.Buses)
	proxy := s.command("proxy")
	proxy.Background = true
	byBus := make([][]market.Award, countries.Count)
	var failure error
	collect := func(index int, line string) {
		var r report
		err := json.Unmarshal([]byte(line), &r)
		switch {
		case err != nil:
			failure = cmp.Or(failure, err)
		case r.Failure != "":
			failure = cmp.Or(failure, errors.New(r.Failure))
		case r.Award != nil:
			byBus[index] = append(byBus[index], *r.Award)
		}
	}
	_, err := launch.Run(ctx, launch.Plan{Commands: []launch.Command{countries, proxy}, OnLine: collect})
	err = cmp.Or(failure, err)
	if err != nil {
		return nil, err
	}
	byHour := make([][]market.Award, given.Hours)
	for i, awards := range byBus {
		if len(awards) != given.Hours {
			return nil, fmt.Errorf("bus %d got %d awards in %d hours", i+1, len(awards), given.Hours)
		}
		for hour, award := range awards {
			byHour[hour] = append(byHour[hour], award)
		}
	}
	return byHour, nil
}
