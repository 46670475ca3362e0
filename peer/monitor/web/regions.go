package web

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

// mostBoxes bounds what the browser has to draw.
const mostBoxes = 50_000

// regionMap is the regions as seen along two dimensions.
type regionMap struct {
	Total int `json:"total"`
	// Dimensions names those that any region has.
	Dimensions []string `json:"dimensions"`
	// X is nil if there is no region, and Y also if the regions have only one dimension.
	X      *axis    `json:"x"`
	Y      *axis    `json:"y"`
	Boxes  []box    `json:"boxes"`
	Limits []string `json:"limits"`
}

type axis struct {
	Name  string `json:"name"`
	Upper uint64 `json:"upper"`

	handle peer.DimensionHandle
}

// box is one extent of a region.
type box struct {
	Federate   peer.FederateHandle `json:"federate"`
	Subscribed bool                `json:"subscribed,omitempty"`
	// A span is nil if the extent lacks that dimension, and so is not limited in it.
	X *span `json:"x,omitempty"`
	Y *span `json:"y,omitempty"`
}

// span is a lower bound and an upper one, which is excluded.
type span [2]uint64

// project draws regions on the dimensions that the query names as x and y, or else on the first that are in use.
func project(model *omt.Model, list monitor.RegionList, q query) regionMap {
	inUse := dimensionsInUse(model, list.Regions)
	plane := regionMap{Total: list.Total}
	for _, dimension := range inUse {
		plane.Dimensions = append(plane.Dimensions, dimension.Name)
	}
	for _, failure := range list.Unanswered {
		plane.Limits = append(plane.Limits, "The regions of one federate are missing. "+failure+".")
	}
	if len(list.Regions) < list.Total {
		const text = "The map shows only %d. The others are not committed, or are beyond the %d that a federate lists."
		plane.Limits = append(plane.Limits, fmt.Sprintf(text, len(list.Regions), monitor.MostListed))
	}

	plane.X, inUse = chooseAxis(inUse, q.Get("x"))
	plane.Y, inUse = chooseAxis(inUse, q.Get("y"))
	if len(inUse) > 0 {
		plane.Limits = append(plane.Limits, "Regions that overlap here may be apart in another dimension.")
	}
	plane.addBoxes(list.Regions)
	return plane
}

func (m *regionMap) addBoxes(regions []monitor.Region) {
	var elsewhere, surplus int
	for _, region := range regions {
		for _, extent := range region.Extents {
			b := box{Federate: region.Federate, Subscribed: region.Subscribed, X: m.X.spanOf(extent), Y: m.Y.spanOf(extent)}
			switch {
			case b.X == nil && b.Y == nil:
				elsewhere++
			case len(m.Boxes) == mostBoxes:
				surplus++
			default:
				m.Boxes = append(m.Boxes, b)
			}
		}
	}
	if elsewhere > 0 {
		m.Limits = append(m.Limits, fmt.Sprintf("Extents that have neither dimension are not drawn: %d.", elsewhere))
	}
	if surplus > 0 {
		m.Limits = append(m.Limits, fmt.Sprintf("Extents beyond the first %d are not drawn: %d.", mostBoxes, surplus))
	}
}

// dimensionsInUse returns the dimensions that some region has, in the order of the FOM.
func dimensionsInUse(model *omt.Model, regions []monitor.Region) (inUse []*omt.Dimension) {
	used := map[peer.DimensionHandle]bool{}
	for _, region := range regions {
		for _, extent := range region.Extents {
			for _, bounds := range extent {
				used[bounds.Dimension] = true
			}
		}
	}
	for _, dimension := range model.Dimensions {
		if used[dimension.Handle] {
			inUse = append(inUse, dimension)
		}
	}
	return inUse
}

// chooseAxis takes the dimension of a name out of some, or else the first.
func chooseAxis(dimensions []*omt.Dimension, name string) (chosen *axis, rest []*omt.Dimension) {
	if len(dimensions) == 0 {
		return nil, nil
	}
	index := max(slices.IndexFunc(dimensions, func(d *omt.Dimension) bool { return d.Name == name }), 0)
	dimension := dimensions[index]
	chosen = &axis{Name: dimension.Name, Upper: dimension.UpperBound, handle: dimension.Handle}
	return chosen, slices.Delete(dimensions, index, index+1)
}

func (a *axis) spanOf(extent peer.Extent) *span {
	if a == nil {
		return nil
	}
	for _, bounds := range extent {
		if bounds.Dimension == a.handle {
			return &span{bounds.Lower, bounds.Upper}
		}
	}
	return nil
}
