package servicetable

import (
	"slices"
	"strings"
)

// Counterpart13 is a service or callback of HLA 1.3. Package hla13 gives it its meaning, which often differs from that of its successor.
type Counterpart13 struct {
	Name string
	// Successor names the row that has taken its place, as Go spells it, or is empty if there is none.
	Successor string
	// Doc is the rest of a sentence that begins with its name, and any further sentences.
	Doc string
	// Overloads are its signatures, in the order of the C++ API.
	Overloads []Overload13
	// Raises names the exceptions that it declares, separated by spaces.
	// Every service also declares RTIinternalError, and every callback FederateInternalError.
	Raises string
}

// Services13 lists the services of HLA 1.3, in the order of its C++ API.
var Services13 = slices.Concat(
	federationServices13,
	declarationServices13,
	objectServices13,
	ownershipServices13,
	timeServices13,
	regionServices13,
	supportServices13,
)

// Overload13 is one signature of the C++ API of HLA 1.3. It is a method or a callback of its own in package hla13 and in meshrti13.h.
type Overload13 struct {
	// Suffix is added to the name in the languages that have no overloads.
	Suffix string
	Takes  []Argument
	// Returns is nil if nothing is returned.
	Returns *Type
	// Without names those of the row's exceptions that this overload does not declare, separated by spaces.
	Without string
}

// Signature13 is an overload together with what it shares with the others of its row.
type Signature13 struct {
	Overload13
	// Name is the standard's, and Doc the row's.
	Name, Doc string
	// Raises lists every exception that the overload declares.
	Raises []string
}

// GoName returns the name of the method of hla13.Ambassador, or of the field of hla13.Callbacks.
func (s Signature13) GoName() string { return capitalize(s.Name) + s.Suffix }

// ServiceSignatures13 returns every overload of Services13, in order.
func ServiceSignatures13() []Signature13 { return signatures13(Services13, "RTIinternalError") }

// CallbackSignatures13 returns every overload of Callbacks13, in order.
func CallbackSignatures13() []Signature13 { return signatures13(Callbacks13, "FederateInternalError") }

func signatures13(rows []Counterpart13, alwaysRaised string) []Signature13 {
	var all []Signature13
	for _, row := range rows {
		for _, overload := range row.Overloads {
			without := strings.Fields(overload.Without)
			raises := slices.DeleteFunc(strings.Fields(row.Raises), func(name string) bool { return slices.Contains(without, name) })
			all = append(all, Signature13{Overload13: overload, Name: row.Name, Doc: row.Doc, Raises: append(raises, alwaysRaised)})
		}
	}
	return all
}

func counterpartName(counterparts []Counterpart13, goName string) string {
	for _, counterpart := range counterparts {
		if counterpart.Successor == goName {
			return counterpart.Name
		}
	}
	return ""
}

// Exceptions13 names every exception of HLA 1.3. The code of each in meshrti13.h is its index plus one.
var Exceptions13 = strings.Fields(`
	ArrayIndexOutOfBounds AsynchronousDeliveryAlreadyDisabled AsynchronousDeliveryAlreadyEnabled
	AttributeAcquisitionWasNotCanceled AttributeAcquisitionWasNotRequested AttributeAlreadyBeingAcquired
	AttributeAlreadyBeingDivested AttributeAlreadyOwned AttributeDivestitureWasNotRequested AttributeNotDefined AttributeNotKnown
	AttributeNotOwned AttributeNotPublished ConcurrentAccessAttempted CouldNotDiscover CouldNotOpenFED CouldNotRestore
	DeletePrivilegeNotHeld DimensionNotDefined EnableTimeConstrainedPending EnableTimeConstrainedWasNotPending
	EnableTimeRegulationPending EnableTimeRegulationWasNotPending ErrorReadingFED EventNotKnown FederateAlreadyExecutionMember
	FederateInternalError FederateLoggingServiceCalls FederateNotExecutionMember FederateOwnsAttributes
	FederateWasNotAskedToReleaseAttribute FederatesCurrentlyJoined FederationExecutionAlreadyExists
	FederationExecutionDoesNotExist FederationTimeAlreadyPassed HandleValuePairMaximumExceeded InteractionClassNotDefined
	InteractionClassNotKnown InteractionClassNotPublished InteractionClassNotSubscribed InteractionParameterNotDefined
	InteractionParameterNotKnown InvalidExtents InvalidFederationTime InvalidHandleValuePairSetContext InvalidLookahead
	InvalidOrderingHandle InvalidRegionContext InvalidResignAction InvalidRetractionHandle InvalidTransportationHandle
	MemoryExhausted NameNotFound ObjectAlreadyRegistered ObjectClassNotDefined ObjectClassNotKnown ObjectClassNotPublished
	ObjectClassNotSubscribed ObjectNotKnown OwnershipAcquisitionPending RTIinternalError RegionInUse RegionNotKnown
	RestoreInProgress RestoreNotRequested SaveInProgress SaveNotInitiated SpaceNotDefined SpecifiedSaveLabelDoesNotExist
	SynchronizationPointLabelWasNotAnnounced TimeAdvanceAlreadyInProgress TimeAdvanceWasNotInProgress
	TimeConstrainedAlreadyEnabled TimeConstrainedWasNotEnabled TimeRegulationAlreadyEnabled TimeRegulationWasNotEnabled
	UnableToPerformSave ValueCountExceeded ValueLengthExceeded`)
