package peer_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

// manager is a federate that uses the MOM. It checks every value against the MIM's datatype, and keeps it.
type manager struct {
	*actor
	objects map[string]momValues // by the object's name
	reports []momReport
}

// momValues holds encoded attributes or parameters by name.
type momValues map[string][]byte

// momReport is an interaction of the MOM, with the name of its class.
type momReport struct {
	class  string
	values momValues
}

var momPlan = encoding.NewPlan(omt.Standard())

// joinManager joins a manager, which subscribes to every report and publishes every order.
func (r *rig) joinManager(name string, tweaks ...func(*peer.Config)) *manager {
	m := &manager{objects: map[string]momValues{}}
	keep := func(into momValues, name, dataType string, v peer.View) {
		into[name] = v.Clone()
		_, err := must(momPlan.Layout(dataType)).ToJSON(into[name])
		if err != nil {
			r.t.Errorf("%s is no %s: %v", name, dataType, err)
		}
	}
	m.actor = r.join(name, append(tweaks, func(c *peer.Config) {
		c.Callbacks.ReflectAttributeValues = func(u peer.Reflection) {
			name := m.show(u.Object)
			if m.objects[name] == nil {
				m.objects[name] = momValues{}
			}
			for h, v := range u.Values.All() {
				keep(m.objects[name], worldModel.Attributes[h-1].Name, worldModel.Attributes[h-1].DataType, v)
			}
		}
		c.Callbacks.ReceiveInteraction = func(i peer.Interaction) {
			report := momReport{worldModel.InteractionClasses[i.Class-1].Name, momValues{}}
			for h, v := range i.Values.All() {
				keep(report.values, worldModel.Parameters[h-1].Name, worldModel.Parameters[h-1].DataType, v)
			}
			m.reports = append(m.reports, report)
		}
	})...)
	for _, class := range worldModel.InteractionClasses {
		if class.Management && class.Sharing == omt.Publish {
			r.ok(m.SubscribeInteractionClass(class.Handle))
		} else if class.Management {
			r.ok(m.PublishInteractionClass(class.Handle))
		}
	}
	return m
}

// watch subscribes to every attribute of a class.
func (m *manager) watch(name string) (peer.ObjectClassHandle, []peer.AttributeHandle) {
	class := must(worldModel.ObjectClass(name))
	var attributes []peer.AttributeHandle
	for _, a := range class.Attributes[1:] {
		attributes = append(attributes, a.Handle)
	}
	m.rig.ok(m.SubscribeObjectClassAttributes(class.Handle, attributes))
	return class.Handle, attributes
}

// sendOrder sends an interaction about a federate or, given nil, about the federation.
func (m *manager) sendOrder(about *actor, name string, given momValues) {
	class := must(worldModel.InteractionClass(name))
	m.rig.ok(errOf(m.SendInteraction(m.rig.ctx, class.Handle, orderValues(class, about, given))))
}

// orderValues returns the parameters of an order: those given that its class has, and the federate that it is about.
func orderValues(class *omt.InteractionClass, about *actor, given momValues) (values []peer.ParameterValue) {
	for _, p := range class.Parameters {
		data, has := given[p.Name]
		if has {
			values = append(values, peer.ParameterValue{Handle: p.Handle, Data: data})
		} else if p.Name == "HLAfederate" && about != nil {
			values = append(values, peer.ParameterValue{Handle: p.Handle, Data: peer.EncodeHandle(about.handle)})
		}
	}
	return values
}

// order is sendOrder, and returns the reports that came.
func (m *manager) order(about *actor, name string, given momValues) []momReport {
	m.sendOrder(about, name, given)
	return m.takeReports()
}

// takeReports runs callbacks, and returns and clears the reports that have come.
func (m *manager) takeReports() (reports []momReport) {
	m.takeCallbacks()
	reports = m.reports
	m.reports = nil
	return reports
}

// expectObeyed sends an order, and requires that no report, such as a refusal, comes of it.
func (m *manager) expectObeyed(about *actor, name string, given momValues) {
	m.rig.t.Helper()
	m.expectReports(m.order(about, name, given))
}

// expectReports checks the classes of the reports, and those of their values that want gives.
func (m *manager) expectReports(got []momReport, want ...momReport) {
	m.rig.t.Helper()
	if !slices.EqualFunc(got, want, func(a, b momReport) bool { return a.class == b.class }) {
		m.rig.t.Fatalf("got reports %q, want %q", got, want)
	}
	for i := range got {
		m.expectValues(got[i].values, want[i].values)
	}
}

// expectValues checks the values that want gives, and ignores any others.
func (m *manager) expectValues(got, want momValues) {
	m.rig.t.Helper()
	for name, data := range want {
		if !bytes.Equal(got[name], data) {
			m.rig.t.Errorf("%s is %q, want %q", name, got[name], data)
		}
	}
}

// valuesOf returns the latest values of the MOM's object for a federate.
func (m *manager) valuesOf(a *actor) momValues { return m.objects[fmt.Sprint("HLAfederate", a.handle)] }

// invocations returns the service reports that have come, each as its group, service and arguments.
func (m *manager) invocations() (lines []string) {
	for _, report := range m.takeReports() {
		group := report.values["HLAserviceType"][1]
		service := must(encoding.UnicodeString.Decode(report.values["HLAservice"]))
		arguments := must(momTexts.Decode(report.values["HLAsuppliedArguments"]))
		lines = append(lines, fmt.Sprintf("%d %s(%s)", group, service, strings.Join(arguments, ", ")))
	}
	return lines
}

var (
	momText  = encoding.UnicodeString.Encode
	momTexts = encoding.VariableArray(encoding.UnicodeString)
	momCount = encoding.Integer32BE.Encode
	momYes   = momCount(1)
	momNo    = momCount(0)
)

func momTime(t float64) []byte { return peer.EncodeTime(peer.Float(t)) }

// momPairs is an array of records of a handle and a number, given in turn.
func momPairs(numbers ...uint32) []byte {
	data := momCount(int32(len(numbers) / 2))
	for pair := range slices.Chunk(numbers, 2) {
		data = slices.Concat(data, peer.EncodeHandle(pair[0]), momCount(int32(pair[1])))
	}
	return data
}
