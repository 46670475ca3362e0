package omt

// Handles count from 1; 0 is never valid.
type (
	// ObjectClassHandle identifies an object class.
	ObjectClassHandle uint32
	// AttributeHandle identifies an attribute in the whole model. Subclasses inherit it unchanged.
	AttributeHandle uint32
	// InteractionClassHandle identifies an interaction class.
	InteractionClassHandle uint32
	// ParameterHandle identifies a parameter in the whole model. Subclasses inherit it unchanged.
	ParameterHandle uint32
	// DimensionHandle identifies a dimension.
	DimensionHandle uint32
)

// PrivilegeToDelete is HLAprivilegeToDeleteObject, declared on HLAobjectRoot (class handle 1).
const PrivilegeToDelete AttributeHandle = 1

// Order says whether messages are delivered as they arrive or by timestamp.
type Order uint8

// These are the order types.
const (
	// Receive delivers messages as they arrive.
	Receive Order = iota + 1
	// TimeStamp delivers messages in the order of their timestamps.
	TimeStamp
)

// String returns the standard's name for o.
func (o Order) String() string {
	switch o {
	case Receive:
		return "Receive"
	case TimeStamp:
		return "TimeStamp"
	}
	return "invalid order"
}

// Transportation says whether lost messages are repaired.
type Transportation uint8

// These are the transportation types. One that a module declares maps to these by its reliable field,
// and one that none declares is Reliable.
const (
	// Reliable retransmits what is lost.
	Reliable Transportation = iota + 1
	// BestEffort does not retransmit.
	BestEffort
)

// String returns the standard's name for t.
func (t Transportation) String() string {
	switch t {
	case Reliable:
		return "HLAreliable"
	case BestEffort:
		return "HLAbestEffort"
	}
	return "invalid transportation"
}

// Sharing is the set of things that the modules say federates do with a class or attribute.
type Sharing uint8

// These are the sharing values. They are sets of bits, and Neither also stands for "not stated".
const (
	Neither Sharing = iota
	Publish
	Subscribe
	PublishSubscribe
)

var sharingNames = [...]string{"Neither", "Publish", "Subscribe", "PublishSubscribe"}

// String returns the standard's name for s.
func (s Sharing) String() string { return sharingNames[s&PublishSubscribe] }

// Model is the built-in MIM merged with any number of modules.
type Model struct {
	// ObjectClasses is indexed by handle-1.
	ObjectClasses []*ObjectClass
	// Attributes is indexed by handle-1.
	Attributes []*Attribute
	// InteractionClasses is indexed by handle-1.
	InteractionClasses []*InteractionClass
	// Parameters is indexed by handle-1.
	Parameters []*Parameter
	// Dimensions is indexed by handle-1.
	Dimensions []*Dimension

	// Spaces are the routing spaces of HLA 1.3.
	Spaces []*Space
	// DataTypes are in the order of their first definitions.
	DataTypes []*DataType
	// UpdateRates are the rates that the modules name.
	UpdateRates []UpdateRate
	// Switches are the federation's initial settings.
	Switches Switches
	// TimeType is "HLAfloat64Time", "HLAinteger64Time", or "" if no module names one of them.
	TimeType string
	// Modules are in merge order, without the built-in MIM and without repeats.
	Modules []*Module

	objectNames      nameIndex[*ObjectClass]
	interactionNames nameIndex[*InteractionClass]
	dimensionNames   nameIndex[*Dimension]
	spaces           map[string]*Space
	dataTypes        map[string]*DataType
	statedSwitches   map[string]bool
	assumptions      []string
}

// ObjectClass is a class of objects.
type ObjectClass struct {
	// Handle identifies the class.
	Handle ObjectClassHandle
	// Name is the last part of the full name, such as "Aircraft".
	Name string
	// FullName is the dotted name that starts with "HLAobjectRoot".
	FullName string
	// Parent is the superclass, and is nil for the root.
	Parent *ObjectClass
	// Children are the direct subclasses.
	Children []*ObjectClass
	// Attributes has the inherited attributes first, and then the class's own in declared order.
	Attributes []*Attribute
	// Dimensions are those listed on this class, as IEEE 1516-2025 allows, without inherited ones.
	Dimensions []DimensionHandle
	// DirectedInteractions can be sent to an instance of the class. They include the inherited ones.
	DirectedInteractions []InteractionClassHandle
	// Sharing is what the modules say that federates do with the class.
	Sharing Sharing
	// Semantics is the module's description.
	Semantics string
	// Place is where the class is declared.
	Place Place
	// Management marks the root and the trees HLAmanager, Manager and RTIprivate.
	Management bool
	// Stated is false for a built-in class that no module repeats.
	Stated bool

	declared map[string]*Attribute
}

// Attribute is an attribute of an object class and of its subclasses.
type Attribute struct {
	// Handle identifies the attribute.
	Handle AttributeHandle
	// Name is unique among the attributes of a class.
	Name string
	// Class is the class that declares the attribute.
	Class ObjectClassHandle
	// DataType names the attribute's datatype, and is "" if none is stated.
	DataType string
	// Order is Receive if none is stated.
	Order Order
	// Transportation is Reliable if none is stated.
	Transportation Transportation
	// Dimensions are those listed on the attribute. In a FED file they are all those of its routing space.
	Dimensions []DimensionHandle
	// Sharing is what the modules say that federates do with the attribute.
	Sharing Sharing
	// Semantics is the module's description.
	Semantics string
	// Place is where the attribute is first declared.
	Place Place
	// Stated is false for a built-in attribute that no module repeats.
	Stated bool

	space string
}

// InteractionClass is a class of interactions.
type InteractionClass struct {
	// Handle identifies the class.
	Handle InteractionClassHandle
	// Name is the last part of the full name, such as "WeaponFire".
	Name string
	// FullName is the dotted name that starts with "HLAinteractionRoot".
	FullName string
	// Parent is the superclass, and is nil for the root.
	Parent *InteractionClass
	// Children are the direct subclasses.
	Children []*InteractionClass
	// Parameters has the inherited parameters first, and then the class's own in declared order.
	Parameters []*Parameter
	// Order is Receive if none is stated.
	Order Order
	// Transportation is Reliable if none is stated.
	Transportation Transportation
	// Dimensions are those listed on this class, without inherited ones.
	Dimensions []DimensionHandle
	// Sharing is what the modules say that federates do with the class.
	Sharing Sharing
	// Semantics is the module's description.
	Semantics string
	// Place is where the class is declared.
	Place Place
	// Management marks the root and the trees HLAmanager, Manager and RTIprivate.
	Management bool
	// Stated is false for a built-in class that no module repeats.
	Stated bool

	declared map[string]*Parameter
	space    string
}

// Parameter is a parameter of an interaction class and of its subclasses.
type Parameter struct {
	// Handle identifies the parameter.
	Handle ParameterHandle
	// Name is unique among the parameters of a class.
	Name string
	// Class is the class that declares the parameter.
	Class InteractionClassHandle
	// DataType names the parameter's datatype, and is "" if none is stated.
	DataType string
	// Semantics is the module's description.
	Semantics string
	// Place is where the parameter is first declared.
	Place Place
	// Stated is false for a built-in parameter that no module repeats.
	Stated bool
}

// Dimension is an axis of data distribution management, with values in [0, UpperBound).
type Dimension struct {
	// Handle identifies the dimension.
	Handle DimensionHandle
	// Name has the form "Space.dimension" if the dimension belongs to a routing space.
	Name string
	// Space names that routing space, and is "" in IEEE 1516 models.
	Space string
	// UpperBound is 1<<32 if none is stated.
	UpperBound uint64
	// HasDefault says that a region which leaves the dimension out has the default range.
	HasDefault bool
	// DefaultLower and DefaultUpper give that range, which excludes DefaultUpper.
	DefaultLower, DefaultUpper uint64
	// Place is where the dimension is first declared.
	Place Place
}

// Space is an HLA 1.3 routing space.
type Space struct {
	// Name is the space's name.
	Name string
	// Dimensions are the dimensions that span the space.
	Dimensions []DimensionHandle
}

// UpdateRate is a named limit on how often a subscriber gets updates.
type UpdateRate struct {
	// Name is what a subscriber asks for.
	Name string
	// Hertz is the limit, in updates a second.
	Hertz float64
}

// Switches are the initial settings of a federation, with the meanings that the standard gives them.
// The first module that states one decides it.
type Switches struct {
	// AutoProvide has the RTI ask for the attribute values of an instance when it is discovered.
	AutoProvide bool
	// ConveyRegionDesignatorSets passes the sender's regions to the callbacks.
	ConveyRegionDesignatorSets bool
	// ConveyProducingFederate is the switch of IEEE 1516-2010 that passes the sender's handle to the callbacks.
	ConveyProducingFederate bool
	// AttributeScopeAdvisory tells a subscriber when attributes come into scope and go out of it.
	AttributeScopeAdvisory bool
	// AttributeRelevanceAdvisory tells an owner when to turn updates on and off.
	AttributeRelevanceAdvisory bool
	// ObjectClassRelevanceAdvisory tells a publisher when to start and stop registering instances.
	ObjectClassRelevanceAdvisory bool
	// InteractionRelevanceAdvisory tells a publisher when to turn interactions on and off.
	InteractionRelevanceAdvisory bool
	// ServiceReporting reports each service call through the MOM.
	ServiceReporting bool
	// ExceptionReporting reports each exception through the MOM.
	ExceptionReporting bool
	// DelaySubscriptionEvaluation judges a message by the subscriptions at the time of its delivery.
	DelaySubscriptionEvaluation bool
	// NonRegulatedGrant lets time advance when no federate is regulating. See also [Model.NeedsRegulator].
	NonRegulatedGrant bool
	// AllowRelaxedDDM permits an RTI to deliver more than the regions select.
	AllowRelaxedDDM bool
	// AdvisoriesUseKnownClass bases advisories on the class by which a subscriber knows an instance.
	AdvisoriesUseKnownClass bool
	// SendServiceReportsToFile asks for service reports in a file instead of as interactions.
	SendServiceReportsToFile bool
	// AutomaticResignAction is "" if not stated, or one of UnconditionallyDivestAttributes,
	// DeleteObjects, CancelPendingOwnershipAcquisitions, DeleteObjectsThenDivest,
	// CancelThenDeleteThenDivest and NoAction.
	AutomaticResignAction string
}
