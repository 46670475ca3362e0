package servicetable

// Type is a datatype of arguments and results.
type Type struct {
	// Name is the standard's, where it has one. Generated code finds its conversions by it,
	// such as readAttributeHandleSet and putAttributeHandleSet in package fedpro.
	Name string
	// Go is the type as a program that imports package peer writes it. It is empty if only the standard's APIs have the type.
	Go string
	// Fields lists the members of a struct that the standard passes as separate arguments.
	Fields []Argument
}

// Plain values.
var (
	Boolean   = &Type{Name: "Boolean", Go: "bool"}
	Count     = &Type{Name: "Count", Go: "int"}
	Integer   = &Type{Name: "Integer", Go: "int64"}
	Hertz     = &Type{Name: "Hertz", Go: "float64"}
	Duration  = &Type{Name: "Duration", Go: "time.Duration"}
	String    = &Type{Name: "String", Go: "string"}
	StringSet = &Type{Name: "StringSet", Go: "[]string"}
	Bytes     = &Type{Name: "Bytes", Go: "[]byte"}
	// Cause is an error. The standard passes its text, if anything.
	Cause = &Type{Name: "Cause", Go: "error"}
)

// Handles and their sets.
var (
	FederateHandle            = &Type{Name: "FederateHandle", Go: "peer.FederateHandle"}
	FederateHandleSet         = &Type{Name: "FederateHandleSet", Go: "[]peer.FederateHandle"}
	ObjectClassHandle         = &Type{Name: "ObjectClassHandle", Go: "peer.ObjectClassHandle"}
	ObjectInstanceHandle      = &Type{Name: "ObjectInstanceHandle", Go: "peer.ObjectInstanceHandle"}
	AttributeHandle           = &Type{Name: "AttributeHandle", Go: "peer.AttributeHandle"}
	AttributeHandleSet        = &Type{Name: "AttributeHandleSet", Go: "[]peer.AttributeHandle"}
	InteractionClassHandle    = &Type{Name: "InteractionClassHandle", Go: "peer.InteractionClassHandle"}
	InteractionClassHandleSet = &Type{Name: "InteractionClassHandleSet", Go: "[]peer.InteractionClassHandle"}
	ParameterHandle           = &Type{Name: "ParameterHandle", Go: "peer.ParameterHandle"}
	ParameterHandleSet        = &Type{Name: "ParameterHandleSet", Go: "[]peer.ParameterHandle"}
	DimensionHandle           = &Type{Name: "DimensionHandle", Go: "peer.DimensionHandle"}
	DimensionHandleSet        = &Type{Name: "DimensionHandleSet", Go: "[]peer.DimensionHandle"}
	RegionHandle              = &Type{Name: "RegionHandle", Go: "peer.RegionHandle"}
	RegionHandleSet           = &Type{Name: "RegionHandleSet", Go: "[]peer.RegionHandle"}
	TransportationTypeHandle  = &Type{Name: "TransportationTypeHandle", Go: "peer.Transportation"}
	MessageRetractionHandle   = &Type{Name: "MessageRetractionHandle", Go: "peer.RetractionHandle"}
	// MessageRetractionReturn is a retraction handle that need not be valid.
	MessageRetractionReturn = &Type{Name: "MessageRetractionReturn", Go: "peer.RetractionHandle"}
	// NormalizedHandle is a point of a dimension. The standard gives it 32 bits.
	NormalizedHandle = &Type{Name: "NormalizedHandle", Go: "uint64"}
)

// Enumerations.
var (
	OrderType                         = &Type{Name: "OrderType", Go: "peer.Order"}
	ResignAction                      = &Type{Name: "ResignAction", Go: "peer.ResignAction"}
	ServiceGroup                      = &Type{Name: "ServiceGroup", Go: "peer.ServiceGroup"}
	SynchronizationPointFailureReason = &Type{Name: "SynchronizationPointFailureReason", Go: "peer.SynchronizationFailure"}
	SaveFailureReason                 = &Type{Name: "SaveFailureReason", Go: "peer.SaveFailure"}
	RestoreFailureReason              = &Type{Name: "RestoreFailureReason", Go: "peer.RestoreFailure"}
)

// Logical time.
var (
	LogicalTime         = &Type{Name: "LogicalTime", Go: "peer.Time"}
	LogicalTimeInterval = &Type{Name: "LogicalTimeInterval", Go: "peer.Time"}
	// TimeQueryReturn is a time that need not be set.
	TimeQueryReturn = &Type{Name: "TimeQueryReturn", Go: "peer.Time"}
	TimeType        = &Type{Name: "TimeType", Go: "peer.TimeType"}
)

// Values that a federate sends, and views of those that it receives. A view lasts until its callback returns.
var (
	AttributeHandleValueMap  = &Type{Name: "AttributeHandleValueMap", Go: "[]peer.AttributeValue"}
	ParameterHandleValueMap  = &Type{Name: "ParameterHandleValueMap", Go: "[]peer.ParameterValue"}
	AttributeHandleValueView = &Type{Name: "AttributeHandleValueView", Go: "peer.AttributeValues"}
	ParameterHandleValueView = &Type{Name: "ParameterHandleValueView", Go: "peer.ParameterValues"}
	BytesView                = &Type{Name: "BytesView", Go: "peer.View"}
)

// Regions.
var (
	UpperBound                    = &Type{Name: "UpperBound", Go: "uint64"}
	RangeBounds                   = &Type{Name: "RangeBounds", Go: "peer.Range"}
	RangeList                     = &Type{Name: "RangeList", Go: "[]peer.Range"}
	ExtentList                    = &Type{Name: "ExtentList", Go: "[]peer.Extent"}
	AttributeSetRegionSetPairList = &Type{Name: "AttributeSetRegionSetPairList", Go: "[]peer.AttributeRegions"}
)

// Lists of records.
var (
	FederationExecutionInformationSet = &Type{Name: "FederationExecutionInformationSet", Go: "[]peer.FederationExecution"}
	FederationMemberInformationSet    = &Type{Name: "FederationMemberInformationSet", Go: "[]peer.FederationMember"}
	FederateSaveStatusArray           = &Type{Name: "FederateSaveStatusArray", Go: "[]peer.FederateSaveStatus"}
	FederateRestoreStatusArray        = &Type{Name: "FederateRestoreStatusArray", Go: "[]peer.FederateRestoreStatus"}
)

// What only the standard's APIs have.
var (
	FOMModule        = &Type{Name: "FOMModule"}
	FOMModuleSet     = &Type{Name: "FOMModuleSet"}
	RTIConfiguration = &Type{Name: "RTIConfiguration"}
	Credentials      = &Type{Name: "Credentials"}
	// SupplementalInfo holds a message's producer and its regions in HLA2010.
	SupplementalInfo = &Type{Name: "SupplementalInfo"}
)

// What only meshrti has.
var (
	Peer              = &Type{Name: "Peer", Go: "*peer.Peer"}
	Config            = &Type{Name: "Config", Go: "peer.Config"}
	Status            = &Type{Name: "Status", Go: "peer.Status"}
	Model             = &Type{Name: "Model", Go: "*omt.Model"}
	ModuleList        = &Type{Name: "ModuleList", Go: "[]*omt.Module"}
	PolicyList        = &Type{Name: "PolicyList", Go: "[]peer.Policy"}
	WaitList          = &Type{Name: "WaitList", Go: "[]peer.Wait"}
	TimeRequests      = &Type{Name: "TimeRequests", Go: "peer.TimeRequests"}
	ToolSave          = &Type{Name: "ToolSave", Go: "peer.ToolSave"}
	MicroserviceRun   = &Type{Name: "MicroserviceRun", Go: "peer.MicroserviceRun"}
	MicroserviceSaver = &Type{Name: "MicroserviceSaver", Go: "peer.MicroserviceSaver"}
	MicroserviceFunc  = &Type{Name: "MicroserviceFunc", Go: "func(context.Context, peer.MicroserviceCall) ([][]byte, error)"}
)

// The structs that describe an execution and a federate.
var (
	Federation = &Type{Name: "Federation", Go: "peer.Federation", Fields: []Argument{
		{Name: "Name", Type: String},
		{Name: "Files", Type: StringSet},
		{Name: "Modules", Type: ModuleList},
		{Name: "TimeType", Type: TimeType},
		{Name: "CarryOnAlone", Type: Boolean},
	}}
	Federate = &Type{Name: "Federate", Go: "peer.Federate", Fields: []Argument{
		{Name: "Name", Type: String},
		{Name: "Type", Type: String},
		{Name: "Files", Type: StringSet},
		{Name: "Modules", Type: ModuleList},
	}}
)

// The structs that callbacks bring.
var (
	Discovery = &Type{Name: "Discovery", Go: "peer.Discovery", Fields: []Argument{
		{Name: "Object", Type: ObjectInstanceHandle},
		{Name: "Class", Type: ObjectClassHandle},
		{Name: "Name", Type: String},
		{Name: "Producer", Type: FederateHandle},
	}}
	Reflection = &Type{Name: "Reflection", Go: "peer.Reflection", Fields: withMessageFields(
		Argument{Name: "Object", Type: ObjectInstanceHandle},
		Argument{Name: "Values", Type: AttributeHandleValueView},
	)}
	Interaction = &Type{Name: "Interaction", Go: "peer.Interaction", Fields: withMessageFields(
		Argument{Name: "Class", Type: InteractionClassHandle},
		Argument{Name: "Values", Type: ParameterHandleValueView},
	)}
	DirectedInteraction = &Type{Name: "DirectedInteraction", Go: "peer.Interaction", Fields: withMessageFields(
		Argument{Name: "Class", Type: InteractionClassHandle},
		Argument{Name: "Object", Type: ObjectInstanceHandle},
		Argument{Name: "Values", Type: ParameterHandleValueView},
	)}
	Removal = &Type{Name: "Removal", Go: "peer.Removal", Fields: withMessageFields(
		Argument{Name: "Object", Type: ObjectInstanceHandle},
	)}
)

// withMessageFields adds the fields of the embedded peer.Message.
func withMessageFields(own ...Argument) []Argument {
	return append(own,
		Argument{Name: "Tag", Type: BytesView},
		Argument{Name: "Transportation", Type: TransportationTypeHandle},
		Argument{Name: "Producer", Type: FederateHandle},
		Argument{Name: "Regions", Type: ExtentList},
		Argument{Name: "Time", Type: LogicalTime},
		Argument{Name: "SentOrder", Type: OrderType},
		Argument{Name: "ReceivedOrder", Type: OrderType},
		Argument{Name: "Retraction", Type: MessageRetractionHandle},
	)
}
