package market

import (
	_ "embed" // for the FOM
	"errors"
	"fmt"
)

// FOM is the market's object model. The one class's in_ attributes take [Offer.Encode]'s values,
// and its out_ attributes give [DecodeAward]'s, both in declared order.
//
//go:embed market.xml
var FOM []byte

// Class is the object class of which each country has one instance.
const Class = "Country_microService"

// Offer is what one country tells the exchange about one hour.
type Offer struct {
	Hour int
	// Bus is the country's bus, of Buses in all.
	Bus, Buses int
	Load       float64
	Units      []Unit
	// Lines are those that start at Bus.
	Lines []Line
}

// Offer returns the offer of the country at a bus, with the load of [Case.AtHour].
func (c Case) Offer(bus, hour int) Offer {
	offer := Offer{Hour: hour, Bus: bus, Buses: len(c.Buses), Load: c.AtHour(hour).Buses[bus-1].Load}
	for _, unit := range c.Units {
		if unit.Bus == bus {
			offer.Units = append(offer.Units, unit)
		}
	}
	for _, line := range c.Lines {
		if line.From == bus {
			offer.Lines = append(offer.Lines, line)
		}
	}
	return offer
}

// Encode returns the values of the in_ attributes.
func (o Offer) Encode() [][]byte {
	var bids, capacities, reactances, limits []float64
	var ends []int
	for _, unit := range o.Units {
		bids = append(bids, unit.Bid)
		capacities = append(capacities, unit.Capacity)
	}
	for _, line := range o.Lines {
		ends = append(ends, line.To)
		reactances = append(reactances, line.Reactance)
		limits = append(limits, line.Limit)
	}
	return [][]byte{
		encodeInt(o.Hour), encodeInt(o.Bus), encodeInt(o.Buses), encodeFloat(o.Load),
		encodeInt(len(o.Units)), encodeFloats(bids), encodeFloats(capacities),
		encodeInts(ends), encodeFloats(reactances), encodeFloats(limits),
	}
}

func decodeOffer(inputs [][]byte) (Offer, error) {
	d := newDecoder(inputs, 10)
	var o Offer
	o.Hour = d.int()
	o.Bus = d.int()
	o.Buses = d.int()
	o.Load = d.float()
	units := d.int()
	bids := d.floats()
	capacities := d.floats()
	ends := d.ints()
	reactances := d.floats()
	limits := d.floats()
	switch {
	case d.err != nil:
		return Offer{}, d.err
	case len(bids) != units || len(capacities) != units:
		return Offer{}, fmt.Errorf("%d units have %d bids and %d capacities", units, len(bids), len(capacities))
	case len(reactances) != len(ends) || len(limits) != len(ends):
		return Offer{}, fmt.Errorf("%d lines have %d reactances and %d limits", len(ends), len(reactances), len(limits))
	}
	for i, bid := range bids {
		o.Units = append(o.Units, Unit{Bus: o.Bus, Capacity: capacities[i], Bid: bid})
	}
	for i, to := range ends {
		o.Lines = append(o.Lines, Line{From: o.Bus, To: to, Reactance: reactances[i], Limit: limits[i]})
	}
	return o, errors.Join(checkRange("the number of buses", o.Buses, 1, MaxBuses), checkRange("bus", o.Bus, 1, o.Buses))
}

// Award is what the exchange tells one country about one hour.
type Award struct {
	Hour int
	// Dispatch is the MW bought from each of the country's units.
	Dispatch []float64
	// Price is the cost in $/MWh of one more MW at the country's bus.
	Price float64
	// Cost is what the country's dispatch costs in $, at its bids.
	Cost float64
}

// AwardValues is the number of out_ attributes.
const AwardValues = 4

func (a Award) encode() [][]byte {
	return [][]byte{encodeInt(a.Hour), encodeFloats(a.Dispatch), encodeFloat(a.Price), encodeFloat(a.Cost)}
}

// DecodeAward reads the values of the out_ attributes.
func DecodeAward(outputs [][]byte) (Award, error) {
	d := newDecoder(outputs, AwardValues)
	var award Award
	award.Hour = d.int()
	award.Dispatch = d.floats()
	award.Price = d.float()
	award.Cost = d.float()
	return award, d.err
}

// Clearing is the whole market's result for one hour.
type Clearing struct {
	Cost float64 `json:"cost"`
	// Dispatch is per unit and Price per bus, in the case's order.
	Dispatch []float64 `json:"dispatch"`
	Price    []float64 `json:"price"`
}

// Gather joins the awards that the countries received for one hour, given in bus order.
func (c Case) Gather(awards []Award) (Clearing, error) {
	if len(awards) != len(c.Buses) {
		return Clearing{}, fmt.Errorf("got %d awards for %d buses", len(awards), len(c.Buses))
	}
	clearing := Clearing{Dispatch: make([]float64, len(c.Units))}
	for i, award := range awards {
		units := c.unitsAt(i + 1)
		if len(award.Dispatch) != len(units) || award.Hour != awards[0].Hour {
			return Clearing{}, fmt.Errorf("bus %d got an award for %d units in hour %d, not for %d in hour %d",
				i+1, len(award.Dispatch), award.Hour, len(units), awards[0].Hour)
		}
		for j, unit := range units {
			clearing.Dispatch[unit] = award.Dispatch[j]
		}
		clearing.Cost += award.Cost
		clearing.Price = append(clearing.Price, award.Price)
	}
	return clearing, nil
}

// award returns one bus's part of a clearing.
func (c Case) award(clearing Clearing, bus, hour int) Award {
	award := Award{Hour: hour, Price: clearing.Price[bus-1]}
	for _, unit := range c.unitsAt(bus) {
		award.Dispatch = append(award.Dispatch, clearing.Dispatch[unit])
		award.Cost += clearing.Dispatch[unit] * c.Units[unit].Bid
	}
	return award
}

func (c Case) unitsAt(bus int) (indexes []int) {
	for i, unit := range c.Units {
		if unit.Bus == bus {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
