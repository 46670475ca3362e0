package omt

import (
	"strings"
	"sync"
)

// The built-in MIM is the management object model of IEEE 1516.1-2010, plus what
// the 2025 edition adds. Where the editions differ on one name, 2010 stands.
//
// A line is a class, nested by its tabs: its name, then its sharing if any, @dimensions
// and members. A line that starts with + goes on with the class above. A member's name
// lacks the prefix HLA, and its type is in mimMemberTypes unless it follows a colon.
const (
	mimObjects = `
objectRoot privilegeToDeleteObject
	manager
		federate Publish @federate federateHandle federateName federateType federateHost RTIversion FOMmoduleDesignatorList
		+ timeConstrained timeRegulating asynchronousDelivery federateState timeManagerState logicalTime lookahead GALT LITS
		+ ROlength TSOlength reflectionsReceived updatesSent interactionsReceived interactionsSent
		+ objectInstancesThatCanBeDeleted objectInstancesUpdated objectInstancesReflected objectInstancesDeleted
		+ objectInstancesRemoved objectInstancesRegistered objectInstancesDiscovered timeGrantedTime timeAdvancingTime
		+ directedInteractionsReceived directedInteractionsSent reportServiceFile ` + mimFederateSwitches + `
		federation Publish federationName federatesInFederation RTIversion MIMdesignator FOMmoduleDesignatorList currentFDD
		+ timeImplementationName lastSaveName lastSaveTime nextSaveName nextSaveTime autoProvide
		+ advisoriesUseKnownClass delaySubscriptionEvaluation nonRegulatedGrant allowRelaxedDDM`

	mimFederateSwitches = `conveyRegionDesignatorSets conveyProducingFederate objectClassRelevanceAdvisory
		+ attributeRelevanceAdvisory attributeScopeAdvisory interactionRelevanceAdvisory automaticResignAction
		+ serviceReporting exceptionReporting sendServiceReportsToFile`

	// Leaves below a report class are published, and the other leaves subscribed to.
	mimInteractions = `
interactionRoot
	manager
		federate federate
			adjust
				setTiming reportPeriod
				modifyAttributeState objectInstance attribute attributeState
				setServiceReporting reportingState
				setExceptionReporting reportingState
				setSwitches ` + mimFederateSwitches + `
			request
				requestPublications
				requestSubscriptions
				requestObjectInstancesThatCanBeDeleted
				requestObjectInstancesUpdated
				requestObjectInstancesReflected
				requestUpdatesSent
				requestInteractionsSent
				requestReflectionsReceived
				requestInteractionsReceived
				requestObjectInstanceInformation objectInstance
				requestFOMmoduleData FOMmoduleIndicator
				requestDirectedInteractionsSent
				requestDirectedInteractionsReceived
			report
				reportObjectClassPublication @federate numberOfClasses objectClass attributeList
				reportInteractionPublication @federate interactionClassList:handleList
				reportObjectClassSubscription @federate numberOfClasses objectClass active maxUpdateRate attributeList
				reportInteractionSubscription @federate interactionClassList:interactionSubList
				reportObjectInstancesThatCanBeDeleted @federate objectInstanceCounts
				reportObjectInstancesUpdated @federate objectInstanceCounts
				reportObjectInstancesReflected @federate objectInstanceCounts
				reportUpdatesSent @federate transportation updateCounts
				reportReflectionsReceived @federate transportation reflectCounts
				reportInteractionsSent @federate transportation interactionCounts
				reportInteractionsReceived @federate transportation interactionCounts
				reportObjectInstanceInformation @federate objectInstance ownedInstanceAttributeList registeredClass knownClass
				reportException @federate service exception
				reportServiceInvocation @federate @serviceGroup service successIndicator suppliedArguments returnedArguments
				+ exception serialNumber serviceType returnedArgument
				reportMOMexception @federate service exception parameterError
				reportFederateLost @federate federateName timeStamp faultDescription
				reportFOMmoduleData @federate FOMmoduleIndicator FOMmoduleData
				reportDirectedInteractionPublication @federate numberOfClasses ` + mimDirected + `
				reportDirectedInteractionSubscription @federate numberOfClasses ` + mimDirected + `
				reportDirectedInteractionsSent @federate transportation:transportationTypeHandle interactionCounts
				reportDirectedInteractionsReceived @federate transportation:transportationTypeHandle interactionCounts
			service
				resignFederationExecution resignAction
				synchronizationPointAchieved label
				federateSaveBegun
				federateSaveComplete successIndicator
				federateRestoreComplete successIndicator
				publishObjectClassAttributes objectClass attributeList
				unpublishObjectClassAttributes objectClass attributeList
				publishInteractionClass interactionClass
				unpublishInteractionClass interactionClass
				subscribeObjectClassAttributes objectClass attributeList active
				unsubscribeObjectClassAttributes objectClass attributeList
				subscribeInteractionClass interactionClass active
				unsubscribeInteractionClass interactionClass
				deleteObjectInstance objectInstance tag timeStamp
				localDeleteObjectInstance objectInstance
				requestAttributeTransportationTypeChange objectInstance attributeList transportation
				requestInteractionTransportationTypeChange interactionClass transportation
				unconditionalAttributeOwnershipDivestiture objectInstance attributeList
				enableTimeRegulation lookahead
				disableTimeRegulation
				enableTimeConstrained
				disableTimeConstrained
				timeAdvanceRequest timeStamp
				timeAdvanceRequestAvailable timeStamp
				nextMessageRequest timeStamp
				nextMessageRequestAvailable timeStamp
				flushQueueRequest timeStamp
				enableAsynchronousDelivery
				disableAsynchronousDelivery
				modifyLookahead lookahead
				changeAttributeOrderType objectInstance attributeList sendOrder
				changeInteractionOrderType interactionClass sendOrder
				publishObjectClassDirectedInteractions ` + mimDirected + `
				unpublishObjectClassDirectedInteractions ` + mimDirected + `
				subscribeObjectClassDirectedInteractions ` + mimDirected + `
				unsubscribeObjectClassDirectedInteractions ` + mimDirected + `
		federation
			adjust
				setSwitches autoProvide
			request
				requestSynchronizationPoints
				requestSynchronizationPointStatus syncPointName
				requestFOMmoduleData FOMmoduleIndicator
				requestMIMdata
			report
				reportSynchronizationPoints syncPoints
				reportSynchronizationPointStatus syncPointName syncPointFederates
				reportFOMmoduleData FOMmoduleIndicator FOMmoduleData
				reportMIMdata MIMdata`

	mimDirected = "objectClass:objectClassHandle interactionClassList:interactionClassHandleList"
)

// mimMemberTypes lists, for each type, the members that have it.
var mimMemberTypes = map[string]string{
	"argument":     "returnedArgument",
	"argumentList": "suppliedArguments returnedArguments",
	"boolean":      "timeConstrained timeRegulating asynchronousDelivery reportingState active successIndicator parameterError",
	"count": `ROlength TSOlength reflectionsReceived updatesSent interactionsReceived interactionsSent
		objectInstancesThatCanBeDeleted objectInstancesUpdated objectInstancesReflected objectInstancesDeleted
		objectInstancesRemoved objectInstancesRegistered objectInstancesDiscovered
		directedInteractionsReceived directedInteractionsSent numberOfClasses serialNumber`,
	"federateState":          "federateState",
	"handle":                 "federateHandle federate objectInstance attribute objectClass interactionClass registeredClass knownClass",
	"handleList":             "federatesInFederation attributeList ownedInstanceAttributeList",
	"index":                  "FOMmoduleIndicator",
	"interactionCounts":      "interactionCounts",
	"logicalTime":            "logicalTime GALT LITS lastSaveTime nextSaveTime timeStamp",
	"moduleDesignatorList":   "FOMmoduleDesignatorList",
	"msec":                   "timeGrantedTime timeAdvancingTime",
	"objectClassBasedCounts": "objectInstanceCounts updateCounts reflectCounts",
	"opaqueData":             "tag",
	"orderType":              "sendOrder",
	"ownership":              "attributeState",
	"resignAction":           "resignAction automaticResignAction",
	"seconds":                "reportPeriod",
	"serviceTypeEnum":        "serviceType",
	"switch": `conveyRegionDesignatorSets conveyProducingFederate objectClassRelevanceAdvisory attributeRelevanceAdvisory
		attributeScopeAdvisory interactionRelevanceAdvisory serviceReporting exceptionReporting sendServiceReportsToFile
		autoProvide advisoriesUseKnownClass delaySubscriptionEvaluation nonRegulatedGrant allowRelaxedDDM`,
	"synchPointFederateList": "syncPointFederates",
	"synchPointList":         "syncPoints",
	"timeInterval":           "lookahead",
	"timeState":              "timeManagerState",
	"token":                  "privilegeToDeleteObject",
	"transportationName":     "transportation",
	"unicodeString": `federateName federateType federateHost RTIversion reportServiceFile federationName MIMdesignator
		currentFDD timeImplementationName lastSaveName nextSaveName service exception faultDescription
		FOMmoduleData label syncPointName MIMdata`,
	"updateRateName": "maxUpdateRate",
}

var builtIn = Place{Module: standardName}

var mim = sync.OnceValue(func() *Module {
	typeOf := map[string]string{}
	for dataType, members := range mimMemberTypes {
		for name := range strings.FieldsSeq(members) {
			typeOf[name] = dataType
		}
	}
	objects := mimClasses(mimObjects, typeOf)
	interactions := mimClasses(mimInteractions, typeOf)
	privilege := &objects.members[0]
	privilege.order = TimeStamp
	privilege.sharing = PublishSubscribe
	interactions.order = TimeStamp
	shareLeaves(interactions, Subscribe)
	return &Module{
		Name:         standardName,
		objects:      []*classDecl{objects},
		interactions: []*classDecl{interactions},
		dataTypes:    mimDataTypes(),
		dimensions: []Dimension{
			{Name: "HLAfederate", Place: builtIn},
			{Name: "HLAserviceGroup", UpperBound: 7, Place: builtIn},
			{Name: "HLAobjectClass", Place: builtIn},
			{Name: "HLAinteractionClass", Place: builtIn},
			{Name: "HLAobjectInstance", Place: builtIn},
		},
		transportations: []setting[Transportation]{
			{name: Reliable.String(), value: Reliable, place: builtIn},
			{name: BestEffort.String(), value: BestEffort, place: builtIn},
		},
	}
})

// mimClasses parses one of the outlines above, and returns its root class.
func mimClasses(outline string, typeOf map[string]string) *classDecl {
	var path []*classDecl // It leads from the root to the class of the current line.
	for line := range strings.Lines(outline[1:]) {
		words := strings.Fields(line)
		if words[0] != "+" {
			c := &classDecl{decl: decl{name: "HLA" + words[0], place: builtIn}}
			depth := strings.Count(line, "\t")
			if depth > 0 {
				path[depth-1].children = append(path[depth-1].children, c)
			}
			path = append(path[:depth], c)
		}
		c := path[len(path)-1]
		for _, word := range words[1:] {
			name, dataType, typed := strings.Cut(word, ":")
			if !typed {
				dataType = typeOf[name]
			}
			switch {
			case word == "Publish":
				c.sharing = Publish
			case word[0] == '@':
				c.dimensions = append(c.dimensions, "HLA"+word[1:])
			default:
				c.members = append(c.members, decl{
					name: "HLA" + name, dataType: "HLA" + dataType, place: builtIn, sharing: c.sharing, dimensions: c.dimensions,
				})
			}
		}
	}
	return path[0]
}

// shareLeaves gives the leaves below c their sharing.
func shareLeaves(c *classDecl, sharing Sharing) {
	if c.name == "HLAreport" {
		sharing = Publish
	}
	if len(c.children) == 0 {
		c.sharing = sharing
	}
	for _, child := range c.children {
		shareLeaves(child, sharing)
	}
}
