package omt

import "strings"

// Microservice holds the attributes of a class whose outputs a service computes from its inputs.
type Microservice struct {
	// Address is the attribute whose name starts with addr_.
	Address *Attribute
	// Inputs are those whose names start with in_. Inherited ones come first, and the rest in declared order.
	Inputs []*Attribute
	// Outputs are those whose names start with out_, ordered in the same way.
	Outputs []*Attribute
}

// Microservice returns nil unless the name of c ends in "_microService". Such a class
// needs exactly one addr_ attribute and at least one in_ and one out_ attribute;
// otherwise the error wraps ErrInconsistent.
func (c *ObjectClass) Microservice() (*Microservice, error) {
	if !strings.HasSuffix(c.Name, "_microService") {
		return nil, nil
	}
	malformed := func(problem string) (*Microservice, error) {
		return nil, c.Place.errorf("%w: microservice class %s has %s", ErrInconsistent, c.Name, problem)
	}
	s := &Microservice{}
	for _, a := range c.Attributes {
		switch {
		case strings.HasPrefix(a.Name, "in_"):
			s.Inputs = append(s.Inputs, a)
		case strings.HasPrefix(a.Name, "out_"):
			s.Outputs = append(s.Outputs, a)
		case strings.HasPrefix(a.Name, "addr_"):
			if s.Address != nil {
				return malformed("two addresses, " + s.Address.Name + " and " + a.Name)
			}
			s.Address = a
		}
	}
	switch {
	case s.Address == nil:
		return malformed("no addr_ attribute")
	case len(s.Inputs) == 0:
		return malformed("no in_ attribute")
	case len(s.Outputs) == 0:
		return malformed("no out_ attribute")
	}
	return s, nil
}
