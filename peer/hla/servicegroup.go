package hla

// ServiceGroup is one of the standard's groups of services, numbered as in the MOM.
type ServiceGroup uint8

// The service groups.
const (
	FederationManagement ServiceGroup = iota
	DeclarationManagement
	ObjectManagement
	OwnershipManagement
	TimeManagement
	DataDistributionManagement
	SupportServices
)
