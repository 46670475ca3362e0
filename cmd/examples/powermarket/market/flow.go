package market

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/meshrti/meshrti/peer/proxy/service"
)

// FlowOperation is the operation that [PowerFlow] serves.
const FlowOperation = "dcPowerFlow"

// PowerFlow is the DC power flow, as a [service.Func]. Its inputs are the number of buses; each
// line's from bus, to bus and reactance, as three arrays; and one or more rows of the MW injected
// at each bus, as one array. Bus 1 takes up any imbalance. Its one output has a row of line flows
// for each row of injections.
func PowerFlow(_ context.Context, call service.Call) ([][]byte, error) {
	if call.Operation != FlowOperation {
		return nil, fmt.Errorf("the only operation is %s", FlowOperation)
	}
	d := newDecoder(call.Inputs, 5)
	buses := d.int()
	from := d.ints()
	to := d.ints()
	reactances := d.floats()
	injections := d.floats()
	if d.err != nil {
		return nil, d.err
	}
	if len(to) != len(from) || len(reactances) != len(from) {
		return nil, errors.New("every line needs two ends and a reactance")
	}
	lines := make([]Line, len(from))
	for i := range lines {
		lines[i] = Line{From: from[i], To: to[i], Reactance: reactances[i]}
	}
	if err := checkGrid(buses, lines); err != nil {
		return nil, err
	}
	rows := len(injections) / buses
	if len(injections)%buses != 0 || rows < 1 || rows > MaxBuses {
		return nil, fmt.Errorf("%d injections are not 1 to %d rows of %d", len(injections), MaxBuses, buses)
	}
	flows, err := solveFlows(lines, mat.NewDense(rows, buses, injections))
	if err != nil {
		return nil, err
	}
	return [][]byte{encodeFloats(flows)}, nil
}

// solveFlows solves B·θ = P for each row P, and returns the flows (θi − θj) / Xij.
func solveFlows(lines []Line, injections *mat.Dense) (flows []float64, err error) {
	if len(lines) == 0 {
		return nil, nil
	}
	rows, buses := injections.Dims()
	b := mat.NewDense(buses, buses, nil)
	for _, line := range lines {
		for _, ends := range [][2]int{{line.From - 1, line.To - 1}, {line.To - 1, line.From - 1}} {
			i := ends[0]
			j := ends[1]
			b.Set(i, i, b.At(i, i)+1/line.Reactance)
			b.Set(i, j, b.At(i, j)-1/line.Reactance)
		}
	}
	// Bus 1 keeps the angle 0, so its row and column drop out.
	angles := mat.NewDense(buses, rows, nil)
	others := angles.Slice(1, buses, 0, rows).(*mat.Dense)
	if err := others.Solve(b.Slice(1, buses, 1, buses), injections.Slice(0, rows, 1, buses).T()); err != nil {
		return nil, fmt.Errorf("the reactances are too far apart: %w", err)
	}
	for row := range rows {
		for _, line := range lines {
			flows = append(flows, (angles.At(line.From-1, row)-angles.At(line.To-1, row))/line.Reactance)
		}
	}
	return flows, nil
}

// shiftFactors holds, for each bus and line, the flow caused by 1 MW sent from that bus to bus 1.
type shiftFactors [][]float64

// askShiftFactors asks the power flow service, under the labels of call.
func askShiftFactors(ctx context.Context, flow *service.Service, call service.Call, c Case) (shiftFactors, error) {
	var from, to []int
	var reactances []float64
	for _, line := range c.Lines {
		from = append(from, line.From)
		to = append(to, line.To)
		reactances = append(reactances, line.Reactance)
	}
	buses := len(c.Buses)
	lines := len(c.Lines)
	injections := make([]float64, buses*buses)
	for bus := range buses {
		injections[bus*buses+bus] = 1
	}
	call.Operation = FlowOperation
	call.Inputs = [][]byte{encodeInt(buses), encodeInts(from), encodeInts(to), encodeFloats(reactances), encodeFloats(injections)}
	outputs, err := flow.Call(ctx, call, 1)
	if err != nil {
		return nil, err
	}
	d := newDecoder(outputs, 1)
	flows := d.floats()
	if d.err != nil || len(flows) != buses*lines {
		return nil, fmt.Errorf("the power flow did not give %d flows", buses*lines)
	}
	factors := make(shiftFactors, buses)
	for bus := range factors {
		factors[bus] = flows[bus*lines : (bus+1)*lines]
	}
	return factors, nil
}
