package saves

import (
	"regexp"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// A tool is no part of a save. It has no file, its peer reports for it, and it may leave at any moment.
//
// The state of the other federates still refers to the tools that were joined, so the manifest lists
// them. A restore loads that state, lets those tools resign, and has the running tools join anew.

// toolsSection is the shared section that says which of the manifest's federates are tools.
const toolsSection = "tools"

// toolNames matches the names that tools join with. It serves for saves that lack toolsSection.
var toolNames = regexp.MustCompile(`^(record|replay|send)(-\d+)?$`)

func (p *Part) isTool() bool { return p.roster.Self() != nil && p.roster.Self().IsTool() }

// hasFile reports whether this peer writes and reads a file.
func (p *Part) hasFile() bool { return p.roster.Self() != nil && !p.roster.Self().IsTool() }

// participants returns the federates that save and restore.
func (p *Part) participants() []*bus.Federate {
	return slices.DeleteFunc(slices.Clone(p.roster.Federates()), (*bus.Federate).IsTool)
}

func (p *Part) saveTools(w *wire.Buffer) {
	var handles []hla.FederateHandle
	for _, f := range p.roster.Federates() {
		if f.IsTool() {
			handles = append(handles, f.Handle)
		}
	}
	wire.PutList(w, handles)
}

// skipTools is the Load of toolsSection, which is needed before any section is loaded.
func skipTools(r *wire.Reader) { wire.List[hla.FederateHandle](r) }

// splitTools tells the saved federates that must have joined from those that were tools.
func (p *Part) splitTools(m manifest) (needed, tools []savedFederate) {
	content, listed := findSection(m.shared, toolsSection)
	r := wire.Read(content)
	handles := wire.List[hla.FederateHandle](&r)
	for _, f := range m.federates {
		wasTool := slices.Contains(handles, f.handle)
		if !listed {
			namesake := p.roster.ByName(f.name)
			wasTool = toolNames.MatchString(f.name) && (namesake == nil || namesake.IsTool())
		}
		if wasTool {
			tools = append(tools, f)
		} else {
			needed = append(needed, f)
		}
	}
	return needed, tools
}

// startAsTool runs when a tool joins. Within a round, that is its joining anew in a restore.
func (p *Part) startAsTool() {
	p.tool = true
	p.owes = p.current != nil
}

// refuseTool keeps a tool from sending during a round, and after a restore until it has heard of that.
func (p *Part) refuseTool() error {
	if p.unheard != nil {
		return p.unheard.refusal()
	}
	return p.checkNoRound()
}

// reportAsTool has a tool's peer report on the phase that has begun. A restore
// drops the callbacks that wait, so the report before it comes only after they have run.
func (p *Part) reportAsTool(o *round) {
	p.owes = !o.restore || o.phase != draining
	if p.owes {
		return
	}
	p.callbacks.NotifyLater(func() delivery.Notice {
		if p.current == o {
			p.owes = true
			p.scheduler.RequestReconcile()
		}
		return nil
	})
}

// tellToolOfSave marks the place of a complete save among a tool's callbacks.
func (p *Part) tellToolOfSave(o *round) {
	save := hla.ToolSave{Label: o.label, ID: o.id}
	p.callbacks.Notify(func(c *hla.Callbacks) {
		if c.ToolSawSave != nil {
			c.ToolSawSave(save)
		}
	})
}

// tellToolOfRestore comes before the callbacks that joining anew has queued.
func (p *Part) tellToolOfRestore(o *round, resigned []savedFederate) {
	p.unheard = o
	p.restores++
	save := hla.ToolSave{Label: o.label, ID: o.save}
	var handles []hla.FederateHandle
	for _, f := range resigned {
		handles = append(handles, f.handle)
	}
	p.queue.Interject(delivery.Notice(func(c *hla.Callbacks) {
		if c.ToolSawRestore != nil {
			c.ToolSawRestore(save, handles)
		}
	}))
}

// concludeAsTool ends a round that has succeeded.
func (p *Part) concludeAsTool(o *round) {
	if !o.restore {
		p.tellToolOfSave(o)
		return
	}
	p.callbacks.NotifyLater(func() delivery.Notice {
		p.unheard = nil
		return func(c *hla.Callbacks) {
			if c.FederationRestored != nil {
				c.FederationRestored()
			}
		}
	})
}
