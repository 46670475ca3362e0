package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// messagesOf returns the overloads that are messages of the Federate Protocol.
func messagesOf(overloads []servicetable.Overload) []servicetable.Overload {
	return slices.DeleteFunc(overloads, func(overload servicetable.Overload) bool { return overload.Protocol == 0 })
}

// writeMessageKinds writes the numbers of the protocol's messages.
func writeMessageKinds(s *source) {
	var calls, callbacks []servicetable.Overload
	for _, service := range servicetable.Services() {
		calls = append(calls, messagesOf(service.OverloadsIn(servicetable.HLA2025))...)
	}
	for _, callback := range servicetable.Callbacks() {
		callbacks = append(callbacks, messagesOf(callback.OverloadsIn(servicetable.HLA2025))...)
	}

	s.comment("The names and numbers in this file are the standard's. Reprinted with permission from IEEE 1516.1(TM)-2025.")
	writeNumbers(s, "Call", calls)
	writeNumbers(s, "Callback", callbacks)
}

func writeNumbers(s *source, goType string, messages []servicetable.Overload) {
	slices.SortFunc(messages, func(a, b servicetable.Overload) int { return cmp.Compare(a.Protocol, b.Protocol) })
	s.comment("The " + uncapitalize(goType) + "s.")
	s.line("const (")
	for _, message := range messages {
		s.line("%s %s = %d", message.Message, goType, message.Protocol)
	}
	s.comment("Last" + goType + " is the greatest " + goType + ".")
	s.line("Last%s = %s", goType, messages[len(messages)-1].Message)
	s.line(")")
}

// writeProtocolCalls writes a method for each request, which reads its fields, calls the peer and writes the response.
func writeProtocolCalls(s *source) {
	s.comment("calls describes each request, by its number.")
	s.line("var calls = [...]call{")
	for _, service := range servicetable.Services() {
		for _, overload := range messagesOf(service.OverloadsIn(servicetable.HLA2025)) {
			s.line("message.%s: {service: %q, group: %s, serve: (*federate).serve%[1]s},",
				overload.Message, service.Name, groupOf(service.Name))
		}
	}
	s.line("}")

	for _, service := range servicetable.Services() {
		for _, overload := range messagesOf(service.OverloadsIn(servicetable.HLA2025)) {
			writeProtocolCall(s, service, overload)
		}
	}

	s.comment("renamed2025 gives the names in the 2025 edition of the exceptions that it has renamed.")
	s.line("var renamed2025 = map[string]string{")
	for _, name := range slices.Sorted(maps.Keys(servicetable.Renamed2025)) {
		s.line("%q: %q,", name, servicetable.Renamed2025[name])
	}
	s.line("}")
}

func writeProtocolCall(s *source, service servicetable.Service, overload servicetable.Overload) {
	s.line("")
	s.line("func (f *federate) serve%s(ctx context.Context, in message.Reader, out *message.Writer) error {", overload.Message)
	fields := carried(overload.Takes)
	for i, argument := range fields {
		s.line("%s := f.read%s(in, %d)", argument.Name, argument.Type.Name, i+1)
	}
	if len(fields) > 0 {
		s.line("if in.Err() != nil {")
		s.line("return in.Err()")
		s.line("}")
	}

	switch {
	case service.Adapted:
		s.line("return f.%s(%s)", service.Name, commas("ctx", "out", adapterArguments(s, service, overload)))
	case overload.Void || len(service.Results) == 0:
		s.discardResults(service, "f.peer."+s.callWith(service, "ctx", overload.Takes))
	default:
		s.line("result, err := f.peer.%s", s.callWith(service, "ctx", overload.Takes))
		s.line("if err != nil {")
		s.line("return err")
		s.line("}")
		s.line("put%s(out, 1, result)", service.Results[0].Type.Name)
		s.line("return nil")
	}
	s.line("}")
}

// adapterArguments returns the arguments for a hand-written adapter. It takes those of the service's last overload,
// and gets a zero value for each that this overload lacks.
func adapterArguments(s *source, service servicetable.Service, overload servicetable.Overload) string {
	overloads := service.OverloadsIn(servicetable.HLA2025)
	var values []string
	for _, argument := range overloads[len(overloads)-1].Takes {
		if slices.ContainsFunc(overload.Takes, func(a servicetable.Argument) bool { return a.Name == argument.Name }) {
			values = append(values, argument.Name)
		} else {
			values = append(values, s.zero(argument.Type))
		}
	}
	return commas(values...)
}

// writeProtocolCallbacks writes the callbacks that pass a peer's on to a client, and a function that encodes each message.
func writeProtocolCallbacks(s *source) {
	s.comment("standardCallbacks returns callbacks that each send the client their message.")
	s.line("func (r *relay) standardCallbacks() peer.Callbacks {")
	s.line("return peer.Callbacks{")
	for _, callback := range servicetable.Callbacks() {
		messages := messagesOf(callback.OverloadsIn(servicetable.HLA2025))
		if len(messages) > 0 && callback.ResultOf == "" {
			writeRelayedCallback(s, callback, messages)
		}
	}
	s.line("}")
	s.line("}")

	for _, callback := range servicetable.Callbacks() {
		for _, overload := range messagesOf(callback.OverloadsIn(servicetable.HLA2025)) {
			writeEncoder(s, callback, overload)
		}
	}
}

// writeRelayedCallback sends the longest of a callback's messages whose first further argument is set.
func writeRelayedCallback(s *source, callback servicetable.Callback, messages []servicetable.Overload) {
	send := func(overload servicetable.Overload) {
		arguments := commas("&r.out", namesOf(encoderParameters(callback, overload)))
		s.line("r.send(message.%s, encode%[1]s(%s))", overload.Message, arguments)
	}

	s.line("%s: func(%s) {", callback.GoName(), s.declare(callback.Arguments))
	for i := len(messages) - 1; i > 0; i-- {
		further := messages[i].Takes[len(messages[i-1].Takes)]
		if further.Type == servicetable.LogicalTime {
			s.line("if %s.IsSet() {", further.Name)
		} else {
			s.line("if %s != %s {", further.Name, s.zero(further.Type))
		}
		send(messages[i])
		s.line("return")
		s.line("}")
	}
	send(messages[0])
	s.line("},")
}

// encoderParameters returns those of a callback's arguments that a message carries, whole or in part.
func encoderParameters(callback servicetable.Callback, overload servicetable.Overload) []servicetable.Argument {
	var parameters []servicetable.Argument
	for _, argument := range callback.Arguments {
		isCarried := slices.ContainsFunc(overload.Takes, func(field servicetable.Argument) bool {
			owner, _, _ := strings.Cut(field.Name, ".")
			return owner == argument.Name
		})
		if isCarried {
			parameters = append(parameters, argument)
		}
	}
	return parameters
}

func writeEncoder(s *source, callback servicetable.Callback, overload servicetable.Overload) {
	parameters := commas("out *message.Writer", s.declare(encoderParameters(callback, overload)))
	s.line("")
	s.line("func encode%s(%s) []byte {", overload.Message, parameters)
	s.line("beginCallback(out, message.%s)", overload.Message)
	for i, argument := range overload.Takes {
		s.line("put%s(out, %d, %s)", argument.Type.Name, i+1, argument.Name)
	}
	s.line("return out.Finish()")
	s.line("}")
}
