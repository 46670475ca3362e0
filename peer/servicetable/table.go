package servicetable

import (
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
)

// Group is one of the standard's groups of services. Its rows are in the order of the standard.
type Group struct {
	// ID is the group's number in the MOM, and Title its heading in the manual.
	ID    hla.ServiceGroup
	Title string

	Services  []Service
	Callbacks []Callback
}

// Groups is the whole table. The groups of meshrti's own services come last, and share the IDs of the standard's.
var Groups = []Group{
	federationManagement,
	declarationManagement,
	objectManagement,
	ownershipManagement,
	timeManagement,
	dataDistributionManagement,
	supportServices,

	federationExtras,
	objectExtras,
	timeExtras,
	regionExtras,
	supportExtras,
	microserviceExtras,
}

// Services returns the services of every group.
func Services() []Service {
	var all []Service
	for _, group := range Groups {
		all = append(all, group.Services...)
	}
	return all
}

// Callbacks returns the callbacks of every group.
func Callbacks() []Callback {
	var all []Callback
	for _, group := range Groups {
		all = append(all, group.Callbacks...)
	}
	return all
}

// GroupOf returns the group of the service or callback with a name, and whether there is one.
func GroupOf(name string) (hla.ServiceGroup, bool) {
	for _, group := range Groups {
		for _, service := range group.Services {
			if service.Name == name {
				return group.ID, true
			}
		}
		for _, callback := range group.Callbacks {
			if callback.Name == name {
				return group.ID, true
			}
		}
	}
	return 0, false
}

func capitalize(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
