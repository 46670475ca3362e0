package servicetable

import (
	"fmt"
	"strconv"
	"strings"
)

// Argument is an argument or a result.
type Argument struct {
	// Name is that of the Go parameter. For a member of a struct, it is a selector such as "reflection.Tag".
	Name string
	Type *Type
	// Variadic says that the Go method takes the elements of a slice one by one.
	Variadic bool
	// Option is set for an optional argument, which the Go method takes among its trailing options.
	Option Option
	// Parameter names the parameter that gives the argument in an order of the MOM.
	Parameter string
	// Fixed is "true" or "false" for a boolean that an overload or an order implies, and so does not carry.
	Fixed string
}

// Option names the function of package peer that makes an option from an argument.
type Option string

// The options of sends, and then those of subscriptions.
const (
	At         Option = "At"
	Tag        Option = "Tag"
	InRegions  Option = "InRegions"
	UpdateRate Option = "UpdateRate"
	// Passive is given when the argument, which says whether a subscription is active, is false.
	Passive Option = "Passive"
)

// GoType returns the name of the option's type in package peer.
func (o Option) GoType() string {
	if o == UpdateRate || o == Passive {
		return "SubscribeOption"
	}
	return "SendOption"
}

// Members returns the members of a struct that the standard passes as separate arguments, or else the argument itself.
func (a Argument) Members() []Argument {
	if a.Type.Fields == nil {
		return []Argument{a}
	}
	var members []Argument
	for _, field := range a.Type.Fields {
		members = append(members, a.field(field.Name))
	}
	return members
}

// field returns one member of a struct.
func (a Argument) field(name string) Argument {
	for _, field := range a.Type.Fields {
		if field.Name == name {
			return Argument{Name: a.Name + "." + name, Type: field.Type}
		}
	}
	panic(fmt.Sprintf("servicetable: %s has no field %s", a.Type.Name, name))
}

// fields returns the members of a struct whose names are listed with spaces between them, and any further arguments.
func (a Argument) fields(list string, further ...Argument) []Argument {
	var members []Argument
	for name := range strings.FieldsSeq(list) {
		members = append(members, a.field(name))
	}
	return append(members, further...)
}

func (a Argument) fixed(value bool) Argument {
	a.Fixed = strconv.FormatBool(value)
	return a
}

func (a Argument) from(parameter string) Argument {
	a.Parameter = parameter
	return a
}

func (a Argument) variadic() Argument {
	a.Variadic = true
	return a
}

// Arguments that name something.
var (
	federate         = Argument{Name: "federate", Type: FederateHandle}
	owner            = Argument{Name: "owner", Type: FederateHandle}
	federates        = Argument{Name: "federates", Type: FederateHandleSet}
	objectClass      = Argument{Name: "class", Type: ObjectClassHandle, Parameter: "HLAobjectClass"}
	object           = Argument{Name: "object", Type: ObjectInstanceHandle, Parameter: "HLAobjectInstance"}
	attribute        = Argument{Name: "attribute", Type: AttributeHandle}
	attributes       = Argument{Name: "attributes", Type: AttributeHandleSet, Parameter: "HLAattributeList"}
	interactionClass = Argument{Name: "class", Type: InteractionClassHandle, Parameter: "HLAinteractionClass"}
	interactions     = Argument{Name: "interactions", Type: InteractionClassHandleSet, Parameter: "HLAinteractionClassList"}
	parameter        = Argument{Name: "parameter", Type: ParameterHandle}
	dimension        = Argument{Name: "dimension", Type: DimensionHandle}
	dimensions       = Argument{Name: "dimensions", Type: DimensionHandleSet}
	region           = Argument{Name: "region", Type: RegionHandle}
	regions          = Argument{Name: "regions", Type: RegionHandleSet}
	pairs            = Argument{Name: "pairs", Type: AttributeSetRegionSetPairList}
	retraction       = Argument{Name: "retraction", Type: MessageRetractionHandle}
	name             = Argument{Name: "name", Type: String}
	names            = Argument{Name: "names", Type: StringSet}
	label            = Argument{Name: "label", Type: String, Parameter: "HLAlabel"}
)

// Arguments that give a value.
var (
	attributeValues = Argument{Name: "values", Type: AttributeHandleValueMap}
	parameterValues = Argument{Name: "values", Type: ParameterHandleValueMap}
	tag             = Argument{Name: "tag", Type: Bytes}
	logicalTime     = Argument{Name: "t", Type: LogicalTime, Parameter: "HLAtimeStamp"}
	saveTime        = Argument{Name: "at", Type: LogicalTime}
	lookahead       = Argument{Name: "lookahead", Type: LogicalTimeInterval, Parameter: "HLAlookahead"}
	order           = Argument{Name: "order", Type: OrderType, Parameter: "HLAsendOrder"}
	transportation  = Argument{Name: "transportation", Type: TransportationTypeHandle, Parameter: "HLAtransportation"}
	action          = Argument{Name: "action", Type: ResignAction}
	bounds          = Argument{Name: "bounds", Type: RangeBounds}
	rate            = Argument{Name: "rate", Type: String}
	on              = Argument{Name: "on", Type: Boolean}
	succeeded       = Argument{Name: "succeeded", Type: Boolean}
	universally     = Argument{Name: "universally", Type: Boolean}
	saveFailure     = Argument{Name: "reason", Type: SaveFailureReason}
	restoreFailure  = Argument{Name: "reason", Type: RestoreFailureReason}
	cause           = Argument{Name: "cause", Type: Cause}
)

// Optional arguments.
var (
	tagOption     = Argument{Name: "tag", Type: Bytes, Option: Tag, Parameter: "HLAtag"}
	timeOption    = Argument{Name: "t", Type: LogicalTime, Option: At, Parameter: "HLAtimeStamp"}
	regionsOption = Argument{Name: "regions", Type: RegionHandleSet, Option: InRegions}
	activeOption  = Argument{Name: "active", Type: Boolean, Option: Passive, Parameter: "HLAactive"}
	rateOption    = Argument{Name: "rate", Type: String, Option: UpdateRate}
)

// The structs of the Go API.
var (
	federation          = Argument{Name: "federation", Type: Federation}
	joiner              = Argument{Name: "as", Type: Federate}
	config              = Argument{Name: "config", Type: Config}
	discovery           = Argument{Name: "discovery", Type: Discovery}
	reflection          = Argument{Name: "reflection", Type: Reflection}
	interaction         = Argument{Name: "interaction", Type: Interaction}
	directedInteraction = Argument{Name: "interaction", Type: DirectedInteraction}
	removal             = Argument{Name: "removal", Type: Removal}
)

// What the standard's APIs take in place of those structs.
var (
	configuration  = Argument{Name: "configuration", Type: RTIConfiguration}
	credentials    = Argument{Name: "credentials", Type: Credentials}
	localSettings  = Argument{Name: "localSettings", Type: String}
	federationName = Argument{Name: "federationName", Type: String}
	federateName   = Argument{Name: "federateName", Type: String}
	federateType   = Argument{Name: "federateType", Type: String}
	module         = Argument{Name: "modules", Type: FOMModule}
	modules        = Argument{Name: "modules", Type: FOMModuleSet}
	mim            = Argument{Name: "mim", Type: FOMModule}
	timeType       = Argument{Name: "timeType", Type: String}
	supplemental   = Argument{Name: "supplemental", Type: SupplementalInfo}
)
