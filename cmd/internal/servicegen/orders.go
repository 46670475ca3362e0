package main

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// writeOrders writes how a peer carries out those of the MOM's orders that call a service.
func writeOrders(s *source) {
	ordered := slices.DeleteFunc(methods(), func(service servicetable.Service) bool { return service.Order.Class == "" })

	s.comment("callOrderedService reads the parameters of an order, and calls its service unless one of them is faulty.")
	s.line("func (p *Peer) callOrderedService(o orderReader) error {")
	s.line("switch {")
	for _, service := range ordered {
		order := service.Order
		switch {
		case order.If != "":
			s.line("case o.Class.Name == %q && o.readBoolean(%q):", order.Class, order.If)
		case order.Unless != "":
			s.line("case o.Class.Name == %q && !o.readBoolean(%q):", order.Class, order.Unless)
		default:
			s.line("case o.Class.Name == %q:", order.Class)
		}
		writeOrderedCall(s, service)
	}
	s.line("}")
	s.line("return o.unknown()")
	s.line("}")

	writeSwitches(s)
}

func writeOrderedCall(s *source, service servicetable.Service) {
	takes := service.Arguments
	if service.Order.Takes != nil {
		takes = service.Order.Takes
	}

	for _, argument := range carried(takes) {
		// A send's options may be left out of an order. Whether a subscription is active may not.
		if argument.Option == "" || argument.Option == servicetable.Passive {
			s.line("%s := o.read%s(%q)", argument.Name, argument.Type.Name, argument.Parameter)
			continue
		}
		s.line("var %s %s", argument.Name, s.qualify(argument.Type.Go))
		s.line("if o.Has(%q) {", argument.Parameter)
		s.line("%s = o.read%s(%q)", argument.Name, argument.Type.Name, argument.Parameter)
		s.line("}")
	}
	s.line("if o.Fault() != nil {")
	s.line("return o.Fault()")
	s.line("}")
	s.discardResults(service, "p."+s.callWith(service, "context.Background()", takes))
}

func writeSwitches(s *source) {
	switches := slices.DeleteFunc(methods(), func(service servicetable.Service) bool { return service.Switch == "" })
	slices.SortStableFunc(switches, func(a, b servicetable.Service) int { return cmp.Compare(len(b.Raises), len(a.Raises)) })

	s.comment("orderedSwitches lists what HLAsetSwitches can set. Those that can be refused come first, before any has changed.")
	s.line("var orderedSwitches = []orderedSwitch{")
	for _, service := range switches {
		s.line("{parameter: %q, set: (*Peer).%s},", service.Switch, service.GoName())
	}
	s.line("}")
}
