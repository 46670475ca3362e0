package servicetable

import "github.com/meshrti/meshrti/peer/hla"

var ownershipManagement = Group{
	ID:    hla.OwnershipManagement,
	Title: "Ownership management",

	Services: []Service{
		{
			Name: "unconditionalAttributeOwnershipDivestiture",
			Doc: `gives attributes up. They go to a federate that is acquiring them, or are left unowned and offered. It
				returns once every peer has that. If ctx ends first, it still goes ahead.`,
			Arguments: []Argument{object, attributes, tag},
			Kind:      Waits,
			Raises:    []*hla.Error{hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  78,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Order: Order{Class: "HLAunconditionalAttributeOwnershipDivestiture", Takes: []Argument{object, attributes}},
			Test:  "TestUnconditionalDivestiture",
		},
		{
			Name: "negotiatedAttributeOwnershipDivestiture",
			Doc: `offers attributes, which stay this federate's until ConfirmDivestiture. It returns once every peer has the
				offer. If ctx ends first, it still goes ahead.`,
			Arguments: []Argument{object, attributes, tag},
			Kind:      Waits,
			Raises: []*hla.Error{
				hla.ErrAttributeAlreadyBeingDivested, hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined,
				hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 79,
			Test:     "TestNegotiatedDivestiture",
		},
		{
			Name:      "confirmDivestiture",
			Doc:       "completes a negotiated divestiture. With ErrNoAcquisitionPending, all the attributes stay on offer.",
			Arguments: []Argument{object, attributes, tag},
			Raises: []*hla.Error{
				hla.ErrNoAcquisitionPending, hla.ErrAttributeDivestitureWasNotRequested, hla.ErrAttributeNotOwned,
				hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 80,
			Test:     "TestNegotiatedDivestiture",
		},
		{
			Name: "attributeOwnershipAcquisition",
			Doc: `asks for attributes that this federate publishes. Their owners are asked to release them. The federate
				owns each from its AttributeOwnershipAcquisitionNotification.`,
			Arguments: []Argument{object, attributes, tag},
			Kind:      Request,
			Raises: []*hla.Error{
				hla.ErrAttributeNotPublished, hla.ErrObjectClassNotPublished, hla.ErrFederateOwnsAttributes,
				hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 81,
			Test:     "TestAcquisitionAndDivestitureIfWanted",
		},
		{
			Name:      "attributeOwnershipAcquisitionIfAvailable",
			Doc:       "asks for attributes that are unowned or on offer. AttributeOwnershipUnavailable answers for the others.",
			Arguments: []Argument{object, attributes, tag},
			Kind:      Request,
			Raises: []*hla.Error{
				hla.ErrAttributeAlreadyBeingAcquired, hla.ErrAttributeNotPublished, hla.ErrObjectClassNotPublished,
				hla.ErrFederateOwnsAttributes, hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 82,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Test: "TestAcquisitionIfAvailable",
		},
		{
			Name:      "attributeOwnershipReleaseDenied",
			Doc:       "refuses to release attributes. The federates that are acquiring them get AttributeOwnershipUnavailable.",
			Arguments: []Argument{object, attributes, tag},
			Raises:    []*hla.Error{hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  83,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Test: "TestReleaseDenied",
		},
		{
			Name:      "attributeOwnershipDivestitureIfWanted",
			Doc:       "gives up those of the attributes that another federate is acquiring, and returns them.",
			Arguments: []Argument{object, attributes, tag},
			Results:   []Argument{{Name: "divested", Type: AttributeHandleSet}},
			Raises:    []*hla.Error{hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  84,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Test: "TestAcquisitionAndDivestitureIfWanted",
		},
		{
			Name:      "cancelNegotiatedAttributeOwnershipDivestiture",
			Doc:       "takes back an offer that NegotiatedAttributeOwnershipDivestiture made.",
			Arguments: []Argument{object, attributes},
			Raises: []*hla.Error{
				hla.ErrAttributeDivestitureWasNotRequested, hla.ErrAttributeNotOwned, hla.ErrAttributeNotDefined,
				hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 85,
			Test:     "TestCancelNegotiatedDivestiture",
		},
		{
			Name: "cancelAttributeOwnershipAcquisition",
			Doc: `withdraws an acquisition. If it comes too late, the acquisition's answer takes the place of the
				confirmation.`,
			Arguments: []Argument{object, attributes},
			Raises: []*hla.Error{
				hla.ErrAttributeAcquisitionWasNotRequested, hla.ErrAttributeAlreadyOwned, hla.ErrAttributeNotDefined,
				hla.ErrObjectInstanceNotKnown,
			},
			Protocol: 86,
			Test:     "TestCancelAcquisition",
		},
		{
			Name: "queryAttributeOwnership",
			Doc: `asks who owns attributes. Each is named in one InformAttributeOwnership, AttributeIsNotOwned or
				AttributeIsOwnedByRTI.`,
			Arguments: []Argument{object, attributes},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  87,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attribute}},
			},
			Test: "TestQueryAttributeOwnership",
		},
		{
			Name:      "isAttributeOwnedByFederate",
			Doc:       "reports whether this federate owns an attribute.",
			Arguments: []Argument{object, attribute},
			Results:   []Argument{{Name: "owned", Type: Boolean}},
			Raises:    []*hla.Error{hla.ErrAttributeNotDefined, hla.ErrObjectInstanceNotKnown},
			Protocol:  88,
			Test:      "TestQueryAttributeOwnership",
		},
	},

	Callbacks: []Callback{
		{
			Name:      "requestAttributeOwnershipAssumption",
			Doc:       "offers this federate attributes that are unowned or being divested.",
			Arguments: []Argument{object, attributes, tag},
			Protocol:  49,
			Test:      "TestUnconditionalDivestiture",
		},
		{
			Name: "requestDivestitureConfirmation",
			Doc: `says that another federate wants attributes which this one has offered. ConfirmDivestiture hands them
				over.`,
			Arguments: []Argument{object, attributes, tag},
			Protocol:  50,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Test: "TestNegotiatedDivestiture",
		},
		{
			Name:      "attributeOwnershipAcquisitionNotification",
			Doc:       "says that this federate now owns attributes.",
			Arguments: []Argument{object, attributes, tag},
			Protocol:  51,
			Test:      "TestUnconditionalDivestiture",
		},
		{
			Name:      "attributeOwnershipUnavailable",
			Doc:       "says that this federate's acquisition of attributes has ended without them.",
			Arguments: []Argument{object, attributes, tag},
			Protocol:  52,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attributes}},
			},
			Test: "TestAcquisitionIfAvailable",
		},
		{
			Name:      "requestAttributeOwnershipRelease",
			Doc:       "asks this federate to release attributes that another is acquiring.",
			Arguments: []Argument{object, attributes, tag},
			Protocol:  53,
			Test:      "TestAcquisitionAndDivestitureIfWanted",
		},
		{
			Name:      "confirmAttributeOwnershipAcquisitionCancellation",
			Doc:       "says that this federate's acquisition of attributes was withdrawn.",
			Arguments: []Argument{object, attributes},
			Protocol:  54,
			Test:      "TestCancelAcquisition",
		},
		{
			Name:      "informAttributeOwnership",
			Doc:       "says which federate owns attributes.",
			Arguments: []Argument{object, attributes, owner},
			Protocol:  55,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attribute, owner}},
			},
			Test: "TestQueryAttributeOwnership",
		},
		{
			Name:      "attributeIsNotOwned",
			Doc:       "says that nobody owns attributes.",
			Arguments: []Argument{object, attributes},
			Protocol:  56,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attribute}},
			},
			Test: "TestQueryAttributeOwnership",
		},
		{
			Name:      "attributeIsOwnedByRTI",
			Doc:       "says that the RTI owns attributes.",
			Arguments: []Argument{object, attributes},
			Protocol:  57,
			Overloads2010: []Overload{
				{Takes: []Argument{object, attribute}},
			},
			Test: "TestTheRTIKeepsItsOwnObjects",
		},
	},
}
