package market

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer/proxy/database"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

// ExchangeOperation is the operation that [Exchange.Serve] serves.
const ExchangeOperation = "startPowerExchange"

var schema = database.Schema{Name: "powermarket", Version: 1, Tables: []string{
	`market_offers (
		market VARCHAR(16) NOT NULL,
		hour INTEGER NOT NULL,
		bus INTEGER NOT NULL,
		tenant VARCHAR(33) NOT NULL,
		first_call LONGBLOB NOT NULL,
		inputs LONGBLOB NOT NULL,
		outputs LONGBLOB,
		PRIMARY KEY (market, hour, bus))`,
}}

// Exchange clears any number of markets, one for each federation execution. All its state is in
// its database, so it can be restarted between any two calls.
type Exchange struct {
	db   *database.DB
	flow *service.Service
}

// OpenExchange returns an exchange that keeps its tables in source, as for [database.Open], and
// calls flow, which serves [PowerFlow].
func OpenExchange(ctx context.Context, source string, flow *service.Service) (*Exchange, error) {
	db, err := database.Open(ctx, source, schema)
	if err != nil {
		return nil, err
	}
	return &Exchange{db: db, flow: flow}, nil
}

// Close closes the database.
func (e *Exchange) Close() error { return e.db.Close() }

// Serve is the exchange as a [service.Func]. A country's first call of an hour stores its [Offer]
// and returns nothing, as does a repeat of that call. Its next call returns its [Award].
// It also serves the operations of [service.WithSaves].
func (e *Exchange) Serve(ctx context.Context, call service.Call) ([][]byte, error) {
	return service.WithSaves(e.trade, e)(ctx, call)
}

func (e *Exchange) trade(ctx context.Context, call service.Call) ([][]byte, error) {
	if call.Operation != ExchangeOperation {
		return nil, fmt.Errorf("the only operation is %s", ExchangeOperation)
	}
	if call.ID == "" {
		return nil, errors.New("the call needs an id, to tell a second step from a repeat")
	}
	execution, _, err := tenants.ParseID(call.Tenant)
	if err != nil {
		return nil, err
	}
	offer, err := decodeOffer(call.Inputs)
	if err != nil {
		return nil, err
	}
	var outputs [][]byte
	var refusal error // kept apart, since Update would present it as the database's fault
	err = e.db.Update(ctx, func(tx *sql.Tx) error {
		s := step{tx: tx, flow: e.flow, market: tenants.ExecutionID(execution), call: call, offer: offer}
		outputs, refusal = s.take(ctx)
		return refusal
	})
	if refusal != nil {
		return nil, fmt.Errorf("hour %d: %w", offer.Hour, refusal)
	}
	return outputs, err
}

// step is one country's call, within its transaction.
type step struct {
	tx     *sql.Tx
	flow   *service.Service
	market string
	call   service.Call
	offer  Offer
}

// take stores the offer at the first step of an hour, and returns the award at the second.
func (s step) take(ctx context.Context) ([][]byte, error) {
	const (
		query  = "SELECT tenant, first_call, inputs, outputs FROM market_offers WHERE market = ? AND hour = ? AND bus = ?"
		insert = "INSERT INTO market_offers (market, hour, bus, tenant, first_call, inputs) VALUES (?, ?, ?, ?, ?, ?)"
	)
	inputs := service.BigEndian.Pack(s.call.Inputs)
	var tenant string
	var firstCall, firstInputs, outputs []byte
	row := s.tx.QueryRowContext(ctx, query, s.market, s.offer.Hour, s.offer.Bus)
	err := row.Scan(&tenant, &firstCall, &firstInputs, &outputs)
	switch {
	case errors.Is(err, sql.ErrNoRows): // This is the first step.
		_, err = s.tx.ExecContext(ctx, insert, s.market, s.offer.Hour, s.offer.Bus, s.call.Tenant, []byte(s.call.ID), inputs)
		return nil, err
	case err != nil:
		return nil, err
	case tenant != s.call.Tenant:
		return nil, fmt.Errorf("another country has made the offer for bus %d", s.offer.Bus)
	case !bytes.Equal(inputs, firstInputs):
		return nil, fmt.Errorf("the offer for bus %d differs from that of the first step", s.offer.Bus)
	case string(firstCall) == s.call.ID: // The first step is repeated.
		return nil, nil
	case outputs != nil: // An earlier call has cleared the hour.
		return service.BigEndian.Unpack(outputs)
	}
	return s.clear(ctx)
}

// clear solves the hour, stores every country's award and returns the caller's.
func (s step) clear(ctx context.Context) ([][]byte, error) {
	c, err := s.storedCase(ctx)
	if err != nil {
		return nil, err
	}
	factors, err := askShiftFactors(ctx, s.flow, s.call, c)
	if err != nil {
		return nil, err
	}
	clearing, err := dispatch(ctx, c, factors)
	if err != nil {
		return nil, err
	}
	const update = "UPDATE market_offers SET outputs = ? WHERE market = ? AND hour = ? AND bus = ?"
	for bus := 1; bus <= len(c.Buses); bus++ {
		outputs := service.BigEndian.Pack(c.award(clearing, bus, s.offer.Hour).encode())
		if _, err := s.tx.ExecContext(ctx, update, outputs, s.market, s.offer.Hour, bus); err != nil {
			return nil, err
		}
	}
	return c.award(clearing, s.offer.Bus, s.offer.Hour).encode(), nil
}

// storedCase joins the hour's offers.
func (s step) storedCase(ctx context.Context) (Case, error) {
	var c Case
	err := database.Select(ctx, s.tx, func(rows *sql.Rows) error {
		offer, err := scanOffer(rows)
		if err != nil {
			return err
		}
		if offer.Buses != s.offer.Buses {
			return fmt.Errorf("bus %d counts %d buses, but bus %d counts %d", offer.Bus, offer.Buses, s.offer.Bus, s.offer.Buses)
		}
		c.Buses = append(c.Buses, Bus{Load: offer.Load})
		c.Units = append(c.Units, offer.Units...)
		c.Lines = append(c.Lines, offer.Lines...)
		return nil
	}, "SELECT inputs FROM market_offers WHERE market = ? AND hour = ? ORDER BY bus", s.market, s.offer.Hour)
	if err != nil {
		return Case{}, err
	}
	if len(c.Buses) != s.offer.Buses {
		return Case{}, fmt.Errorf("only %d of %d countries have made an offer", len(c.Buses), s.offer.Buses)
	}
	return c, c.Check()
}

func scanOffer(rows *sql.Rows) (Offer, error) {
	var packed []byte
	if err := rows.Scan(&packed); err != nil {
		return Offer{}, err
	}
	inputs, err := service.BigEndian.Unpack(packed)
	if err != nil {
		return Offer{}, err
	}
	return decodeOffer(inputs)
}
