package peer

import (
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/exchange"
)

// These give a call's arguments to the MOM's service report. Whatever they allocate is behind the test of
// the switch, and they keep no pointer of the caller's, so that a send's values can stay on its stack.

// supply notes the arguments of a service that is not a send.
func supply(x *core.Execution, arguments func() []string) {
	if x.Switches.ServiceReporting {
		x.Supplied = arguments()
	}
}

// texts returns each argument as text.
func texts(arguments ...any) []string {
	all := make([]string, len(arguments))
	for i, argument := range arguments {
		all[i] = fmt.Sprint(argument)
	}
	return all
}

// excerpt returns the start of data in hexadecimal.
func excerpt(data []byte) string {
	const longest = 64
	if len(data) > longest {
		return fmt.Sprintf("%x... (%d bytes)", string(data[:longest]), len(data))
	}
	return fmt.Sprintf("%x", string(data))
}

// returned notes the result of a service that has succeeded.
func returned[T any](x *core.Execution, result T, err error) {
	if x.Switches.ServiceReporting && err == nil {
		x.Returned = result
	}
}

// sent notes the arguments and the result of a send, unless it is to be tried again.
func sent[H hla.Member](x *core.Execution, h RetractionHandle, err error, values []hla.Value[H], options *exchange.Options, subjects ...uint64) {
	if !x.Switches.ServiceReporting || errors.Is(err, exchange.ErrMustWait) {
		return
	}
	for _, subject := range subjects {
		x.Supplied = append(x.Supplied, fmt.Sprint(subject))
	}
	pairs := make([]string, len(values))
	for i, v := range values {
		pairs[i] = fmt.Sprint(v.Handle, ":", excerpt(v.Data))
	}
	if x.Supplied = append(x.Supplied, fmt.Sprint(pairs), excerpt(options.Tag)); options.Time.IsSet() {
		x.Supplied = append(x.Supplied, options.Time.String())
	}
	if h.Valid() {
		x.Returned = h
	}
}
