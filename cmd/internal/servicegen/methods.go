package main

import (
	"strings"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// writeMethods writes the exported methods of package peer. Each one calls its hand-written handler.
func writeMethods(s *source) {
	for _, service := range methods() {
		s.comment(service.GoName() + " " + service.Doc)
		if isFunction(service) {
			s.line("func %s%s {", service.GoName(), s.signature(service))
		} else {
			s.line("func (p *Peer) %s%s {", service.GoName(), s.signature(service))
		}

		reported := service.ReportName() != ""
		switch {
		case isFunction(service):
			s.line("return %s", handlerCall(service, contextOf(service)))
		case runsUnderLock(service):
			writeLockedCall(s, service)
		case reported && service.Needs == servicetable.Connected:
			writeCallWithoutMembership(s, service)
		case reported:
			writeReport(s, service)
			s.line("return p.%s", handlerCall(service, contextOf(service), "report"))
		default:
			s.line("return p.%s", handlerCall(service, contextOf(service)))
		}
		s.line("}")
	}
}

func runsUnderLock(service servicetable.Service) bool {
	return service.Kind == servicetable.Local || service.Kind == servicetable.Request || service.Kind == servicetable.Send
}

func contextOf(service servicetable.Service) string {
	if service.Kind.TakesContext() {
		return "ctx"
	}
	return ""
}

// handlerCall returns a call of a service's handler, with some leading arguments before the service's own.
func handlerCall(service servicetable.Service, leading ...string) string {
	return uncapitalize(service.GoName()) + "(" + commas(commas(leading...), namesOf(goParameters(service))) + ")"
}

// writeReport declares the variable report. The function in it is called only while the MOM reports calls,
// so that no argument is copied or turned into text otherwise.
func writeReport(s *source, service servicetable.Service) {
	arguments := commas(namesOf(goParameters(service)), namesOf(reportedResults(service)))
	s.line("report := func() mom.Call { return describe%s(%s) }", service.GoName(), arguments)
}

// writeLockedCall writes the body of a method whose handler the core runs under the peer's lock.
func writeLockedCall(s *source, service servicetable.Service) {
	report := "nil"
	if service.ReportName() != "" {
		writeReport(s, service)
		report = "report"
	}

	var run string
	switch {
	case service.Kind == servicetable.Send:
		run = "p.core.Send(ctx, " + report
	case service.Kind == servicetable.Request:
		run = "p.core.Request(" + report + ", " + requestSize(service)
	case service.Needs == servicetable.Active:
		run = "p.core.Do(" + report
	default:
		run = "p.core.Query(" + report
	}

	if len(service.Results) == 0 {
		s.line("return %s, func(x *core.Execution) error {", run)
		s.line("return %s", handlerCall(service, "x"))
		s.line("})")
		return
	}
	results := namesOf(service.Results)
	s.line("err = %s, func(x *core.Execution) (err error) {", run)
	s.line("%s, err = %s", results, handlerCall(service, "x"))
	s.line("return err")
	s.line("})")
	s.line("return %s, err", results)
}

// requestSize returns an expression for about how many bytes a request adds to the callbacks that it causes.
func requestSize(service servicetable.Service) string {
	var lengths []string
	for _, argument := range service.Arguments {
		switch argument.Type {
		case servicetable.String, servicetable.Bytes, servicetable.AttributeHandleSet:
			lengths = append(lengths, "len("+argument.Name+")")
		}
	}
	if lengths == nil {
		return "0"
	}
	return strings.Join(lengths, "+")
}

// writeCallWithoutMembership writes the body of a method that a peer may call before it joins.
// Such a call is reported once it has ended, if the peer is a federate then.
func writeCallWithoutMembership(s *source, service servicetable.Service) {
	call := handlerCall(service, contextOf(service))
	results := commas(namesOf(service.Results), "err")
	if len(service.Results) == 0 {
		s.line("err := p.%s", call)
	} else {
		s.line("%s = p.%s", results, call)
	}
	writeReport(s, service)
	s.line("p.reportIfJoined(report, err)")
	s.line("return %s", results)
}
