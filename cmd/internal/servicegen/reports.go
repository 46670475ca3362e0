package main

import (
	"fmt"
	"strings"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// writeServiceReports writes, for each method that the MOM reports, a function that describes a call of it.
func writeServiceReports(s *source) {
	for _, service := range methods() {
		if service.ReportName() == "" {
			continue
		}
		results := reportedResults(service)
		s.line("")
		s.line("func describe%s(%s) mom.Call {", service.GoName(), commas(s.declare(goParameters(service)), s.declare(results)))
		s.line("call := mom.Call{Service: %q, Group: %s}", service.ReportName(), groupOf(service.ReportName()))
		writeOptionVariants(s, service)
		writeReportedArguments(s, service)
		if len(results) > 0 {
			s.line("call.Result = %s", results[0].Name)
		}
		s.line("return call")
		s.line("}")
	}
}

// groupOf returns the constant for the group of a service or a callback.
func groupOf(name string) string {
	group, found := servicetable.GroupOf(name)
	if !found {
		panic(name + " has no row")
	}
	return "hla." + groupNames[group]
}

// reportedResults returns the results that a report has. A service that runs callbacks is reported before it has any.
func reportedResults(service servicetable.Service) []servicetable.Argument {
	if service.Kind == servicetable.RunsCallbacks {
		return nil
	}
	return service.Results
}

// writeOptionVariants renames a call that has an option which makes it another service of the standard.
func writeOptionVariants(s *source, method servicetable.Service) {
	for _, variant := range servicetable.Services() {
		if variant.Kind == servicetable.WithOption && variant.GoName() == method.GoName() {
			s.line("if has%s(options) {", variant.Arguments[0].Option)
			s.line("call.Service = %q", variant.Name)
			s.line("call.Group = %s", groupOf(variant.Name))
			s.line("}")
		}
	}
}

func writeReportedArguments(s *source, service servicetable.Service) {
	arguments := service.Arguments
	if service.Reports != nil {
		arguments = service.Reports
	}

	var values []string
	var option servicetable.Option
	for _, argument := range arguments {
		switch {
		case argument.Option != "":
			option = argument.Option
		case argument.Type == servicetable.ModuleList:
			owner, _, _ := strings.Cut(argument.Name, ".")
			values = append(values, fmt.Sprintf("designators(%s.Files, %s)", owner, argument.Name))
		default:
			values = append(values, valueOf(argument))
		}
	}

	if values != nil {
		s.line("call.Arguments = mom.Describe(%s)", commas(values...))
	}
	if option != "" {
		s.line("call.Arguments = append(call.Arguments, describe%ss(options)...)", option.GoType())
	}
}

// writeCallbackReports writes the MOM's own set of callbacks, each of which reports that it was called.
func writeCallbackReports(s *source) {
	s.comment("reportingCallbacks returns callbacks that do nothing but pass a description of each call to report.")
	s.line("func reportingCallbacks(report func(Call)) *hla.Callbacks {")
	s.line("return &hla.Callbacks{")
	for _, group := range servicetable.Groups {
		for _, callback := range group.Callbacks {
			if callback.ResultOf != "" {
				continue
			}
			var members []servicetable.Argument
			for _, argument := range callback.Arguments {
				members = append(members, argument.Members()...)
			}
			s.line("%s: func(%s) {", callback.GoName(), s.declare(callback.Arguments))
			s.line("report(describeCallback(%s))", commas(fmt.Sprintf("%q", callback.Name), groupOf(callback.Name), namesOf(members)))
			s.line("},")
		}
	}
	s.line("}")
	s.line("}")
}
