package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/servicetable"
)

// This file turns the arguments of a row into pieces of Go.

// groupNames has the names of the constants in package hla.
var groupNames = map[hla.ServiceGroup]string{
	hla.FederationManagement:       "FederationManagement",
	hla.DeclarationManagement:      "DeclarationManagement",
	hla.ObjectManagement:           "ObjectManagement",
	hla.OwnershipManagement:        "OwnershipManagement",
	hla.TimeManagement:             "TimeManagement",
	hla.DataDistributionManagement: "DataDistributionManagement",
	hla.SupportServices:            "SupportServices",
}

// methods returns the rows that have a Go method or function of their own.
func methods() []servicetable.Service {
	return slices.DeleteFunc(servicetable.Services(), func(service servicetable.Service) bool {
		return service.Kind == servicetable.WithOption
	})
}

// methodOf returns the row of the Go method that carries out a service.
func methodOf(service servicetable.Service) servicetable.Service {
	for _, method := range methods() {
		if method.GoName() == service.GoName() {
			return method
		}
	}
	panic(service.Name + " is an option of the method " + service.GoName() + ", which has no row")
}

func isFunction(service servicetable.Service) bool {
	return service.Kind == servicetable.Function || service.Kind == servicetable.WaitingFunction
}

// goParameters returns the parameters of a Go method after its context. The options are gathered into the last.
func goParameters(service servicetable.Service) []servicetable.Argument {
	var parameters []servicetable.Argument
	var option servicetable.Option
	for _, argument := range service.Arguments {
		if argument.Option == "" {
			parameters = append(parameters, argument)
		} else {
			option = argument.Option
		}
	}
	if option == "" {
		return parameters
	}
	options := &servicetable.Type{Go: "[]peer." + option.GoType()}
	return append(parameters, servicetable.Argument{Name: "options", Type: options, Variadic: true})
}

// declare returns arguments as a list of parameters, in which a variadic one is a plain slice.
func (s *source) declare(arguments []servicetable.Argument) string {
	var list []string
	for _, argument := range arguments {
		list = append(list, argument.Name+" "+s.qualify(argument.Type.Go))
	}
	return commas(list...)
}

// namesOf returns the names of arguments as a list.
func namesOf(arguments []servicetable.Argument) string {
	var list []string
	for _, argument := range arguments {
		list = append(list, argument.Name)
	}
	return commas(list...)
}

// signature returns the parameters and the results of a Go method.
func (s *source) signature(service servicetable.Service) string {
	var parameters []string
	if service.Kind.TakesContext() {
		parameters = append(parameters, "ctx context.Context")
	}
	for _, parameter := range goParameters(service) {
		goType := s.qualify(parameter.Type.Go)
		if parameter.Variadic {
			goType = "..." + strings.TrimPrefix(goType, "[]")
		}
		parameters = append(parameters, parameter.Name+" "+goType)
	}

	results := "(" + commas(s.declare(service.Results), "err error") + ")"
	switch {
	case service.NeverFails:
		results = s.qualify(service.Results[0].Type.Go)
	case len(service.Results) == 0:
		results = "error"
	}
	return "(" + commas(parameters...) + ") " + results
}

// callWith returns a call of a service's Go method, given the variables of an overload or an order.
// An argument that those leave out gets its zero value, and an option is then not given.
func (s *source) callWith(service servicetable.Service, ctx string, takes []servicetable.Argument) string {
	method := methodOf(service)
	var values []string
	if method.Kind.TakesContext() {
		values = append(values, ctx)
	}
	for _, argument := range method.Arguments {
		taken := slices.IndexFunc(takes, func(a servicetable.Argument) bool { return a.Name == argument.Name })
		switch {
		case taken >= 0:
			values = append(values, s.pass(takes[taken], argument.Variadic))
		case argument.Option == "" && !argument.Variadic:
			values = append(values, s.zero(argument.Type))
		}
	}
	return fmt.Sprintf("%s(%s)", method.GoName(), commas(values...))
}

// pass returns the expression that gives an argument to a Go method.
func (s *source) pass(argument servicetable.Argument, variadic bool) string {
	value := valueOf(argument)
	switch {
	case argument.Option == servicetable.Passive:
		return "activity(" + value + ")"
	case argument.Option == servicetable.InRegions:
		return s.qualify("peer.InRegions(" + value + "...)")
	case argument.Option != "":
		return s.qualify("peer." + string(argument.Option) + "(" + value + ")")
	case variadic:
		return value + "..."
	}
	return value
}

// valueOf returns the variable that holds an argument, or its fixed value.
func valueOf(argument servicetable.Argument) string {
	if argument.Fixed != "" {
		return argument.Fixed
	}
	return argument.Name
}

// zero returns the zero value of a type. Only strings, times and slices are ever left out.
func (s *source) zero(t *servicetable.Type) string {
	switch t.Go {
	case "string":
		return `""`
	case "peer.Time":
		return s.qualify("peer.Time{}")
	}
	return "nil"
}

// carried returns the arguments that a message or an order carries, which are those that are not fixed.
func carried(takes []servicetable.Argument) []servicetable.Argument {
	return slices.DeleteFunc(slices.Clone(takes), func(a servicetable.Argument) bool { return a.Fixed != "" })
}

// discardResults writes the end of a function that makes a call and returns only its error.
func (s *source) discardResults(service servicetable.Service, call string) {
	if len(service.Results) == 0 {
		s.line("return %s", call)
		return
	}
	s.line("%serr := %s", strings.Repeat("_, ", len(service.Results)), call)
	s.line("return err")
}
