package guest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// Recording says what to record.
type Recording struct {
	Settings   peer.Settings
	Federation string
	// Wait is how many other federates must have joined before the recorder achieves any synchronization point.
	// That helps federates which count the members, and would take the recorder for one of their own.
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
	// Mixed says that a file of version 1 shows signs of a restore. Such a file does
	// not say where the save was, so it was replayed with what the restore undid.
	Mixed bool `json:"mixed,omitempty"`
}

type recorder struct {
	*guest
	out     *writer
	model   *omt.Model
	named   map[peer.FederateHandle]bool
	summary Summary
	// saves holds the ids of the saves that were made during the recording.
	saves map[uint64]bool
	// repeating is set while the restore of such a save tells the recorder what the file has already.
	repeating bool
	// lacksValues says that the owners have yet to be asked for what they sent before the recorder came.
	lacksValues bool
}

// Record waits for a federation, joins it and writes all its traffic to out, until ctx ends or the
// last other federate has left. It is neither regulating nor constrained, so it never holds time back.
func Record(ctx context.Context, out io.Writer, config Recording) (Summary, error) {
	return record(ctx, peer.Connect, out, config)
}

func record(ctx context.Context, open connector, out io.Writer, config Recording) (_ Summary, err error) {
	r := &recorder{named: map[peer.FederateHandle]bool{}, saves: map[uint64]bool{}, lacksValues: true}
	r.guest, err = connect(open, config.Settings, r.callbacks())
	if err != nil {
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
	r.out, err = newWriter(out)
	if err != nil {
		return Summary{}, err
	}
	r.out.begin(eventStart)
	r.out.Text(config.Federation)
	r.out.Text(string(final.Type()))
	r.out.end()

	err = r.run(ctx, config)
	if err == nil {
		r.out.begin(eventEnd)
		r.out.end()
	}
	r.summary.Seconds = time.Since(r.out.began).Seconds()
	flushErr := r.out.flush()
	return r.summary, cmp.Or(err, flushErr)
}

// join waits for the federation to exist, and joins it.
func (r *recorder) join(ctx context.Context, federation string) error {
	for {
		err := r.joinAs(ctx, "record", func(as peer.Federate) (peer.FederateHandle, error) {
			return r.JoinFederationExecution(ctx, federation, as)
		})
		if !errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
			return err
		}
		if err := bystander.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

func (r *recorder) run(ctx context.Context, config Recording) error {
	if err := r.subscribe(ctx); err != nil {
		return err
	}
	if config.Ready != nil {
		config.Ready()
	}

	// What has been received when ctx ends is still written.
	uncancelled := context.WithoutCancel(ctx)
	mostOthers := 0
	for {
		others := r.others()
		mostOthers = max(mostOthers, others)
		if mostOthers >= config.Wait {
			r.achieveAll()
		}
		more, err := r.evoke(uncancelled, pollEvery)
		modelErr := r.followModel()
		valuesErr := r.askForValues()
		flushErr := r.out.flush()
		err = cmp.Or(err, modelErr, valuesErr, flushErr)
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return r.drain(uncancelled, more)
		case mostOthers > 0 && others == 0 && !more:
			return nil
		}
	}
}

// subscribe returns once every federate sends to the recorder.
func (r *recorder) subscribe(ctx context.Context) error {
	err := r.followModel()
	if err != nil {
		return err
	}
	return r.do(ctx, func() error {
		if err := r.SubscribeToEverything(); err != nil {
			return err
		}
		if err := r.askForValues(); err != nil {
			return err
		}
		return r.WaitUntilReceived(ctx)
	})
}

// drain takes in the callbacks that are queued now, and no later ones.
func (r *recorder) drain(ctx context.Context, more bool) error {
	if !more {
		return nil
	}
	// If they all turn out to be stale, Evoke waits for another.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	err := r.Evoke(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return err
}

// followModel writes the FOM, at first and whenever a joiner has added to it.
func (r *recorder) followModel() error {
	model, err := r.Model()
	if err != nil || model == r.model {
		return err
	}
	r.model = model
	r.out.begin(eventModel)
	observe.WriteModules(&r.out.Buffer, model.Modules)
	r.out.end()
	return nil
}

// askForValues asks the owners for what they sent earlier, if the recorder lacks that and no save or restore is in the way.
func (r *recorder) askForValues() (err error) {
	if !r.lacksValues {
		return nil
	}
	for _, class := range r.model.ObjectClasses {
		var declared []peer.AttributeHandle
		for _, a := range class.Attributes {
			if a.Class == class.Handle {
				declared = append(declared, a.Handle)
			}
		}
		if !class.Management && len(declared) > 0 {
			refusal := r.RequestClassAttributeValueUpdate(class.Handle, declared, nil)
			err = cmp.Or(err, refusal)
		}
	}
	if suspended(err) {
		return nil
	}
	r.lacksValues = false
	return err
}

// writeName writes a sender's name, which orders its messages among those of equal time.
func (r *recorder) writeName(sender peer.FederateHandle) {
	if !r.named[sender] {
		name, _ := r.GetFederateName(sender) // A sender whose name is forgotten sorts first.
		r.named[sender] = true
		r.out.begin(eventFederate)
		r.out.Uint(uint64(sender))
		r.out.Text(name)
		r.out.end()
	}
}

func (r *recorder) interaction(i peer.Interaction) {
	r.summary.Interactions++
	r.writeName(i.Producer)
	writeMessage(r.out, eventInteraction, i.Object, uint32(i.Class), &i.Message, i.Values)
}

func (r *recorder) saved(save peer.ToolSave) {
	r.saves[save.ID] = true
	r.out.begin(eventSave)
	r.out.save(save)
	r.out.end()
}

// restored marks a restore. That of a save from before the recording is like a new start.
func (r *recorder) restored(save peer.ToolSave, resigned []peer.FederateHandle) {
	r.repeating = r.saves[save.ID]
	r.lacksValues = r.lacksValues || !r.repeating
	clear(r.named) // Handles may now stand for other federates.
	r.out.begin(eventRestore)
	r.out.save(save)
	wire.PutList(&r.out.Buffer, resigned)
	r.out.end()
}

func (r *recorder) callbacks() peer.Callbacks {
	return peer.Callbacks{
		ToolSawSave:        r.saved,
		ToolSawRestore:     r.restored,
		FederationRestored: func() { r.repeating = false },
		DiscoverObjectInstance: func(d peer.Discovery) {
			if r.repeating {
				return
			}
			r.summary.Objects++
			r.out.begin(eventDiscovery)
			r.out.Uint(uint64(d.Object))
			r.out.Uint(uint64(d.Class))
			r.out.Text(d.Name)
			r.out.end()
		},
		ReflectAttributeValues: func(u peer.Reflection) {
			if r.repeating {
				return
			}
			r.summary.Updates++
			r.writeName(u.Producer)
			writeMessage(r.out, eventUpdate, u.Object, uint32(u.Class), &u.Message, u.Values)
		},
		ReceiveInteraction:         r.interaction,
		ReceiveDirectedInteraction: r.interaction,
		RemoveObjectInstance: func(d peer.Removal) {
			r.writeName(d.Producer)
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
