package monitor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/network/system"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// answerTimeout is how long a peer may leave a question unanswered.
const answerTimeout = time.Second

// Observer asks the peers of a domain. Its methods are safe from any goroutine.
type Observer struct {
	core *core.Core
	node *gossip.Node
	host host.Host

	mu sync.Mutex
	// previous is the last survey, from which the next one works out its rates.
	previous Survey
	// models caches the FOM of each execution.
	models map[uint64]*Model
}

// Open starts an observer, and returns once the peers that are running have had time to be found,
// or it is clear that they cannot be looked for. A nil log means slog.Default.
func Open(ctx context.Context, settings peer.Settings, log *slog.Logger) (*Observer, error) {
	logs := system.NewLog(log)
	h, config, err := system.Open(settings, logs.Logger())
	if err != nil {
		logs.Flush()
		return nil, err
	}
	o := &Observer{node: system.Gossip(h), host: h, models: map[uint64]*Model{}}
	o.core = core.Open(core.Config{Host: h, Logs: logs, Grace: config.Grace})
	if err := o.core.AwaitDiscovery(ctx); err != nil {
		return nil, errors.Join(err, o.Close())
	}
	return o, nil
}

// Close stops the observer.
func (o *Observer) Close() error {
	const force = true
	return o.core.Disconnect(force)
}

func inquiry(p gossip.Peer, topic observe.Topic, execution uint64) *observe.Inquiry {
	return &observe.Inquiry{Peer: host.ID(p.ID), Addr: p.Data, Question: observe.Question{Topic: topic, Execution: execution}}
}

// askEach puts one question to all of peers at once. The inquiries that it returns are in their order.
func (o *Observer) askEach(
	ctx context.Context, peers []gossip.Peer, topic observe.Topic, execution uint64, argument []byte,
) ([]*observe.Inquiry, error) {
	inquiries := make([]*observe.Inquiry, len(peers))
	for i, p := range peers {
		inquiries[i] = inquiry(p, topic, execution)
		inquiries[i].Argument = argument
	}
	err := o.core.Ask(ctx, answerTimeout, inquiries)
	return inquiries, err
}

// askFederates puts one question to some federates of f. It returns their answers, and says of each other why it gave none.
func (o *Observer) askFederates(
	ctx context.Context, f *Federation, asked []*Federate, topic observe.Topic, argument []byte,
) (answers []answer, failures []string, err error) {
	var inquiries []*observe.Inquiry
	var answering []*Federate
	for _, m := range asked {
		if m.Silent {
			failures = append(failures, fmt.Sprintf("%q: %v", m.Name, observe.ErrNoAnswer))
			continue
		}
		q := inquiry(m.peer, topic, f.Execution)
		q.Argument = argument
		inquiries = append(inquiries, q)
		answering = append(answering, m)
	}
	err = o.core.Ask(ctx, answerTimeout, inquiries)
	if err != nil {
		return nil, nil, err
	}

	for i, q := range inquiries {
		switch {
		case q.Err() == nil:
			answers = append(answers, answer{from: answering[i], content: q.Answer()})
		case isUnknownTopic(q.Err()):
			failures = append(failures, fmt.Sprintf("%q: its release of meshrti is too old to be asked this", answering[i].Name))
		default:
			failures = append(failures, fmt.Sprintf("%q: %v", answering[i].Name, q.Err()))
		}
	}
	return answers, failures, nil
}

// answer is what one federate has said.
type answer struct {
	from    *Federate
	content []byte
}

// isUnknownTopic reports whether a peer has refused a question because its release lacks the topic. Refusals travel as text.
func isUnknownTopic(refusal error) bool {
	return refusal != nil && refusal.Error() == wire.ErrMalformed.Error()
}

// askAny returns the answer of the first of peers that gives one.
func (o *Observer) askAny(ctx context.Context, peers []gossip.Peer, topic observe.Topic, execution uint64, argument []byte) ([]byte, error) {
	answer, _, err := o.askInTurn(ctx, peers, topic, execution, argument)
	return answer, err
}

// askInTurn is askAny, and also returns how many peers failed before one answered.
func (o *Observer) askInTurn(
	ctx context.Context, peers []gossip.Peer, topic observe.Topic, execution uint64, argument []byte,
) (answer []byte, failed int, err error) {
	failure := errors.New("no federate answers")
	for i, p := range peers {
		q := inquiry(p, topic, execution)
		q.Argument = argument
		err = o.core.Ask(ctx, answerTimeout, []*observe.Inquiry{q})
		if err != nil {
			return nil, i, err
		}
		failure = q.Err()
		if failure == nil {
			return q.Answer(), i, nil
		}
	}
	return nil, len(peers), failure
}
