package guest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/bystander"
	"github.com/meshrti/meshrti/peer/internal/observe"
)

// Recording says what to record.
type Recording struct {
	Settings   peer.Settings
	Federation string
	// Wait holds synchronization points until so many other federates have joined, for
	// the sake of those that count the members and would take the recorder for one of theirs.
	Wait int
	// Ready, if set, is called once the recorder has joined and subscribed.
	Ready func()
}

// Summary counts what was recorded or replayed.
type Summary struct {
	Objects      uint64  `json:"objects"`
	Updates      uint64  `json:"updates"`
	Interactions uint64  `json:"interactions"`
	Seconds      float64 `json:"seconds"`
	// Cut says that the file ended early or was damaged, and was replayed up to there.
	Cut bool `json:"cut"`
}

type recorder struct {
	*guest
	out     *writer
	model   *omt.Model
	named   map[peer.FederateHandle]bool
	summary Summary
}

// Record waits for a federation, joins it and writes all its traffic to out, until ctx ends or the
// last other federate has left. It is neither regulating nor constrained, so it never holds time back.
func Record(ctx context.Context, out io.Writer, config Recording) (_ Summary, err error) {
	r := &recorder{named: map[peer.FederateHandle]bool{}}
	if r.guest, err = connect(config.Settings, r.callbacks()); err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if err := r.join(ctx, config.Federation); err != nil {
		return Summary{}, err
	}
	final, err := r.FinalTime()
	if err != nil {
		return Summary{}, err
	}
	if r.out, err = newWriter(out); err != nil {
		return Summary{}, err
	}
	r.out.begin(eventStart)
	r.out.Text(config.Federation)
	r.out.Text(string(final.Type()))
	r.out.end()
	if err = r.run(ctx, config); err == nil {
		r.out.begin(eventEnd)
		r.out.end()
	}
	r.summary.Seconds = time.Since(r.out.began).Seconds()
	return r.summary, cmp.Or(err, r.out.flush())
}

func (r *recorder) join(ctx context.Context, federation string) error {
	for {
		err := joinAs("record", func(as peer.Federate) (peer.FederateHandle, error) {
			return r.JoinFederationExecution(ctx, federation, as)
		})
		if !errors.Is(err, peer.ErrFederationExecutionDoesNotExist) && !suspended(err) {
			return err
		}
		if err := bystander.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

func (r *recorder) run(ctx context.Context, config Recording) error {
	// What has been received when ctx ends is still written.
	patient := context.WithoutCancel(ctx)
	most, err := 0, r.followModel(patient)
	if err == nil {
		err = r.do(patient, r.askForValues)
	}
	if err == nil && config.Ready != nil {
		config.Ready()
	}
	for err == nil {
		others := r.others()
		if most = max(most, others); most >= config.Wait {
			// The FOM is looked at after the count, so that it has the modules of all who were counted.
			if err = r.followModel(patient); err != nil {
				break
			}
			r.achieve("")
		}
		var more bool
		more, err = r.evoke(patient, pollEvery)
		if err = cmp.Or(err, r.followModel(patient), r.out.flush()); err == nil && ctx.Err() != nil {
			return r.drain(patient, more)
		}
		if most > 0 && others == 0 && !more {
			break
		}
	}
	return err
}

// drain takes in the callbacks that are queued now, and no later ones.
func (r *recorder) drain(ctx context.Context, more bool) error {
	if !more {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // should they all be out of date
	defer cancel()
	if err := r.Evoke(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// followModel writes the FOM and subscribes to all of it, at first and whenever a joiner has added to it.
func (r *recorder) followModel(ctx context.Context) error {
	model, err := r.Model()
	if err != nil || model == r.model {
		return err
	}
	r.model = model
	r.out.begin(eventModel)
	observe.WriteModules(&r.out.Buffer, model.Modules)
	r.out.end()
	return r.do(ctx, func() error { return r.subscribe(model) })
}

func (r *recorder) subscribe(model *omt.Model) (err error) {
	// Subclasses come first, so that every object is discovered as the class that it has.
	for _, class := range slices.Backward(model.ObjectClasses) {
		if !class.Management {
			err = cmp.Or(err, r.SubscribeObjectClassAttributes(class.Handle, handlesOf(class), peer.Passive()))
			if len(class.DirectedInteractions) > 0 {
				err = cmp.Or(err, r.SubscribeObjectClassDirectedInteractions(class.Handle, class.DirectedInteractions, true))
			}
		}
	}
	for _, class := range slices.Backward(model.InteractionClasses) {
		if !class.Management {
			err = cmp.Or(err, r.SubscribeInteractionClass(class.Handle, peer.Passive()))
		}
	}
	return err
}

// askForValues asks the owners of the objects that were there first for what they sent earlier.
func (r *recorder) askForValues() (err error) {
	for _, class := range r.model.ObjectClasses {
		var declared []peer.AttributeHandle
		for _, a := range class.Attributes {
			if a.Class == class.Handle {
				declared = append(declared, a.Handle)
			}
		}
		if !class.Management && len(declared) > 0 {
			err = cmp.Or(err, r.RequestClassAttributeValueUpdate(class.Handle, declared, nil))
		}
	}
	return err
}

func handlesOf(class *omt.ObjectClass) []peer.AttributeHandle {
	handles := make([]peer.AttributeHandle, len(class.Attributes))
	for i, a := range class.Attributes {
		handles[i] = a.Handle
	}
	return handles
}

// name writes a sender's name, which orders its messages among those of equal time.
func (r *recorder) name(sender peer.FederateHandle) {
	if !r.named[sender] {
		name, _ := r.GetFederateName(sender) // one whose name is forgotten sorts first
		r.named[sender] = true
		r.out.begin(eventFederate)
		r.out.Uint(uint64(sender))
		r.out.Text(name)
		r.out.end()
	}
}

func (r *recorder) interaction(i peer.Interaction) {
	r.summary.Interactions++
	r.name(i.Producer)
	writeMessage(r.out, eventInteraction, i.Object, uint32(i.Class), &i.Message, i.Values)
}

func (r *recorder) callbacks() peer.Callbacks {
	return peer.Callbacks{
		DiscoverObjectInstance: func(d peer.Discovery) {
			r.summary.Objects++
			r.out.begin(eventDiscovery)
			r.out.Uint(uint64(d.Object))
			r.out.Uint(uint64(d.Class))
			r.out.Text(d.Name)
			r.out.end()
		},
		ReflectAttributeValues: func(u peer.Reflection) {
			r.summary.Updates++
			r.name(u.Producer)
			writeMessage(r.out, eventUpdate, u.Object, uint32(u.Class), &u.Message, u.Values)
		},
		ReceiveInteraction:         r.interaction,
		ReceiveDirectedInteraction: r.interaction,
		RemoveObjectInstance: func(d peer.Removal) {
			r.name(d.Producer)
			writeMessage(r.out, eventRemoval, d.Object, 0, &d.Message, peer.AttributeValues{})
		},
		RequestRetraction: func(h peer.RetractionHandle) {
			r.out.begin(eventRetraction)
			r.out.Uint(uint64(h.Federate))
			r.out.Uint(h.Serial)
			r.out.end()
		},
	}
}
