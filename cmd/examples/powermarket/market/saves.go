package market

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/gob"
	"fmt"
	"strings"
)

// savedOffer is a row of market_offers, without what ties it to one execution.
type savedOffer struct {
	Hour, Bus int
	// Instance is the second half of the tenant id.
	Instance                   string
	FirstCall, Inputs, Outputs []byte
}

// Save returns a market's offers and awards. It is half of a [service.Saver].
func (e *Exchange) Save(ctx context.Context, market string) ([]byte, error) {
	var offers []savedOffer
	err := e.db.Select(ctx, func(rows *sql.Rows) error {
		var o savedOffer
		var tenant string
		err := rows.Scan(&o.Hour, &o.Bus, &tenant, &o.FirstCall, &o.Inputs, &o.Outputs)
		o.Instance = strings.TrimPrefix(tenant, market+"-")
		offers = append(offers, o)
		return err
	}, "SELECT hour, bus, tenant, first_call, inputs, outputs FROM market_offers WHERE market = ?", market)
	if err != nil {
		return nil, err
	}
	var state bytes.Buffer
	err = gob.NewEncoder(&state).Encode(offers)
	return state.Bytes(), err
}

// Restore starts a market with the offers and awards that Save returned for another.
func (e *Exchange) Restore(ctx context.Context, market string, state []byte) error {
	var offers []savedOffer
	err := gob.NewDecoder(bytes.NewReader(state)).Decode(&offers)
	if err != nil {
		return fmt.Errorf("the state is not an exchange's: %w", err)
	}
	// A repeat finds its rows there already.
	insert := e.db.InsertIfAbsent() +
		" INTO market_offers (market, hour, bus, tenant, first_call, inputs, outputs) VALUES (?, ?, ?, ?, ?, ?, ?)"
	return e.db.Update(ctx, func(tx *sql.Tx) error {
		for _, o := range offers {
			_, err := tx.ExecContext(ctx, insert, market, o.Hour, o.Bus, market+"-"+o.Instance, o.FirstCall, o.Inputs, o.Outputs)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
