package omt

import (
	"fmt"
	"strconv"
	"strings"
)

const mimServiceGroups = `FederationManagement DeclarationManagement ObjectManagement OwnershipManagement
	TimeManagement DataDistributionManagement SupportServices`

const mimArgumentTypes = `AttributeHandle AttributeHandleSet AttributeHandleValueMap AttributeSetRegionSetPair
	AttributeSetRegionSetPairList BinaryData Boolean CallbackModel ConfigurationResult Credentials DimensionHandle
	DimensionHandleSet FactoryClass FederateAmbassador FederateAttributes FederateHandle FederateHandleSaveStatusPair
	FederateHandleSaveStatusPairSet FederateHandleSet FederateRestoreStatus FederateRestoreStatusSet
	FederationExecutionInformation FederationExecutionInformationSet FederationExecutionMember
	FederationExecutionMemberSet FomDesignator FomDesignatorSet InteractionClassHandle InteractionClassHandleSet
	HLAargument HLAreturnedArgument LogicalTime LogicalTimeInterval MessageRetractionHandle Null Number
	ObjectClassHandle ObjectInstanceHandle OrderType ParameterHandle ParameterHandleValueMap RangeBounds RegionHandle
	RegionHandleSet ResignAction RestoreFailureReason RestoreStatus RtiConfiguration SaveFailureReason SaveStatus
	ServiceGroup ServiceReportInitialRecord ServiceReportRecord String StringSet SuppliedArgumentList
	SynchronizationPointFailureReason TimeIntervalQueryReturn TimeQueryReturn TransportationTypeHandle UserSuppliedTag
	VariableLengthData MessageRetractionReturn`

// mimTypes collects the MIM's datatypes. Its methods take names without the prefix HLA.
type mimTypes []*DataType

func (m *mimTypes) add(names string, t DataType) {
	for name := range strings.FieldsSeq(names) {
		named := t
		named.Name = "HLA" + name
		named.Place = builtIn
		*m = append(*m, &named)
	}
}

func (m *mimTypes) basic(family string, sizes ...int) {
	for _, bits := range sizes {
		m.add(fmt.Sprint(family, bits, "BE"), DataType{Kind: Basic, Bits: bits})
		m.add(fmt.Sprint(family, bits, "LE"), DataType{Kind: Basic, Bits: bits, LittleEndian: true})
	}
}

func (m *mimTypes) alias(kind Kind, representation, names string) {
	m.add(names, DataType{Kind: kind, Representation: "HLA" + representation})
}

// enumeration numbers the enumerators first, first+step and so on.
func (m *mimTypes) enumeration(name string, bits, first, step int, enumerators string) {
	t := DataType{Kind: Enumerated, Representation: fmt.Sprintf("HLAinteger%dBE", bits)}
	for i, e := range strings.Fields(enumerators) {
		value := strconv.Itoa(first + i*step)
		t.Enumerators = append(t.Enumerators, Enumerator{Name: e, Values: []string{value}})
	}
	m.add(name, t)
}

func (m *mimTypes) arrays(element, names string) {
	m.add(names, DataType{Kind: Array, Element: "HLA" + element, Cardinality: "Dynamic", Encoding: "HLAvariableArray"})
}

func (m *mimTypes) record(name, fields string) {
	t := DataType{Kind: FixedRecord, Encoding: "HLAfixedRecord"}
	for field := range strings.FieldsSeq(fields) {
		name, dataType, _ := strings.Cut(field, ":")
		t.Fields = append(t.Fields, Field{Name: "HLA" + name, DataType: "HLA" + dataType})
	}
	m.add(name, t)
}

func mimDataTypes() []*DataType {
	var m mimTypes
	m.basic("integer", 16, 32, 64)
	m.basic("unsignedInteger", 16, 32, 64)
	m.basic("float", 32, 64)
	m.add("octetPairBE", DataType{Kind: Basic, Bits: 16})
	m.add("octetPairLE", DataType{Kind: Basic, Bits: 16, LittleEndian: true})
	m.add("octet", DataType{Kind: Basic, Bits: 8})
	m.add("unsignedInteger8", DataType{Kind: Basic, Bits: 8, LittleEndian: true})

	m.alias(Simple, "octet", "ASCIIchar byte")
	m.alias(Simple, "octetPairBE", "unicodeChar")
	m.alias(Simple, "integer32BE", "count seconds msec normalizedFederateHandle index")
	m.alias(Simple, "integer64BE", `integer64Time normalizedObjectClassHandle normalizedInteractionClassHandle
		normalizedObjectInstanceHandle`)
	m.alias(Simple, "float64BE", "float64Time")
	m.alias(Reference, "federateHandle", "federateReference")
	m.alias(Reference, "objectInstanceHandle", "objectInstanceReference")

	m.enumeration("boolean", 32, 0, 1, "HLAfalse HLAtrue")
	m.enumeration("federateState", 32, 1, 2, "ActiveFederate FederateSaveInProgress FederateRestoreInProgress")
	m.enumeration("timeState", 32, 0, 1, "TimeGranted TimeAdvancing")
	m.enumeration("ownership", 32, 0, 1, "Unowned Owned")
	m.enumeration("resignAction", 32, 1, 1, `DivestOwnership DeleteObjectInstances CancelPendingAcquisitions
		DeleteObjectInstancesThenDivestOwnership CancelPendingAcquisitionsThenDeleteObjectInstancesThenDivestOwnership NoAction`)
	m.enumeration("orderType", 32, 0, 1, "Receive TimeStamp")
	m.enumeration("switch", 32, 1, -1, "Enabled Disabled")
	m.enumeration("synchPointStatus", 32, 0, 1,
		"NoActivity AttemptingToRegisterSynchPoint MovingToSynchPoint WaitingForRestOfFederation")
	m.enumeration("syncPointStatus", 32, 0, 1,
		"NoActivity AttemptingToRegisterSyncPoint MovingToSyncPoint WaitingForRestOfFederation")
	m.enumeration("normalizedServiceGroup", 32, 0, 1, mimServiceGroups)
	m.enumeration("serviceTypeEnum", 16, 0, 1, mimServiceGroups)
	m.enumeration("argumentType", 32, 0, 1, mimArgumentTypes)

	m.add("token", DataType{Kind: Array, Element: "HLAbyte", Cardinality: "0", Encoding: "HLAfixedArray"})
	m.arrays("ASCIIchar", "ASCIIstring")
	m.arrays("unicodeChar", "unicodeString transportationName updateRateName")
	m.arrays("byte", `opaqueData handle logicalTime timeInterval federateHandle objectClassHandle attributeHandle
		objectInstanceHandle interactionClassHandle parameterHandle dimensionHandle regionHandle
		messageRetractionHandle transportationTypeHandle`)
	m.arrays("unicodeString", "argumentList synchPointList syncPointList moduleDesignatorList")
	const listed = `handle federateHandle attributeHandle interactionClassHandle federateReference
		synchPointFederate syncPointFederate`
	for element := range strings.FieldsSeq(listed) {
		m.arrays(element, element+"List")
	}
	m.arrays("interactionSubscription", "interactionSubList")
	m.arrays("objectClassBasedCount", "objectClassBasedCounts")
	m.arrays("interactionCount", "interactionCounts")

	m.record("interactionSubscription", "interactionClass:handle active:boolean")
	m.record("objectClassBasedCount", "objectClass:handle count:count")
	m.record("interactionCount", "interactionClass:handle interactionCount:count")
	m.record("synchPointFederate", "federate:handle federateSynchStatus:synchPointStatus")
	m.record("syncPointFederate", "federate:federateReference federateSyncStatus:syncPointStatus")
	m.record("argument", "argumentType:argumentType argumentName:unicodeString argumentValue:unicodeString")
	return m
}
