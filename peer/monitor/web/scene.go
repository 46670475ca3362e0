package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

const objectsPerPage = 50

type objectPage struct {
	// Total counts the federation's objects, and Matching the listed ones that pass the filter.
	Total    int         `json:"total"`
	Matching int         `json:"matching"`
	Page     int         `json:"page"`
	Pages    int         `json:"pages"`
	Missed   uint64      `json:"missed"`
	Objects  []objectRow `json:"objects"`
}

type objectRow struct {
	monitor.Object
	Values map[string]monitor.Value `json:"values"`
}

func (s *server) objects(ctx context.Context, f *monitor.Federation, query url.Values) (objectPage, error) {
	list, total, err := s.observer.Objects(ctx, f)
	if err != nil {
		return objectPage{}, err
	}
	slices.SortFunc(list, func(a, b monitor.Object) int { return cmp.Compare(a.Name, b.Name) })
	s.values.forgetDeparted(f.Execution, list, total)
	filter := strings.ToLower(query.Get("filter"))
	if filter != "" {
		list = slices.DeleteFunc(list, func(o monitor.Object) bool { return !strings.Contains(searchText(o), filter) })
	}

	result := objectPage{Total: total, Matching: len(list), Objects: []objectRow{}}
	result.Pages = max((len(list)+objectsPerPage-1)/objectsPerPage, 1)
	wanted, _ := strconv.Atoi(query.Get("page")) // What is no number gives the first page.
	result.Page = min(max(wanted, 0), result.Pages-1)
	first := result.Page * objectsPerPage
	for _, o := range list[first:min(first+objectsPerPage, len(list))] {
		result.Objects = append(result.Objects, objectRow{Object: o, Values: s.values.of(f.Execution, o.Name)})
	}
	result.Missed = s.values.missed.Load()
	return result, nil
}

// searchText returns the text in which the filter is looked for.
func searchText(o monitor.Object) string {
	return strings.ToLower(o.Name + "\n" + o.Class + "\n" + strings.Join(o.Owners, "\n"))
}

// regionMap is the regions as seen along two dimensions.
type regionMap struct {
	Total      int      `json:"total"`
	Dimensions []string `json:"dimensions"`
	X          string   `json:"x"`
	Y          string   `json:"y"`
	// Each box is a federate's handle, 1 for a subscription, and left, right, bottom and top from 0 to 1.
	Boxes [][6]float32 `json:"boxes"`
}

func (s *server) regions(ctx context.Context, f *monitor.Federation, query url.Values) (regionMap, error) {
	list, total, err := s.observer.Regions(ctx, f)
	if err != nil {
		return regionMap{}, err
	}
	model, err := s.observer.Model(ctx, f)
	if err != nil {
		return regionMap{}, err
	}
	plane := regionMap{Total: total, Dimensions: dimensionsInUse(model, list), Boxes: [][6]float32{}}
	if len(plane.Dimensions) == 0 {
		return plane, nil
	}

	plane.X = chooseAxis(plane.Dimensions, query.Get("x"), 0)
	plane.Y = chooseAxis(plane.Dimensions, query.Get("y"), 1)
	x, err := model.Dimension(plane.X)
	if err != nil {
		return regionMap{}, err
	}
	y, err := model.Dimension(plane.Y)
	if err != nil {
		return regionMap{}, err
	}
	for _, region := range list {
		for _, extent := range region.Extents {
			left, right, hasX := spanAlong(x, extent)
			bottom, top, hasY := spanAlong(y, extent)
			if hasX || hasY {
				box := [6]float32{float32(region.Federate), float32(flag(region.Subscribed)), left, right, bottom, top}
				plane.Boxes = append(plane.Boxes, box)
			}
		}
	}
	return plane, nil
}

// dimensionsInUse names the dimensions that some region has, in the order of the FOM.
func dimensionsInUse(model *monitor.Model, regions []monitor.Region) []string {
	used := map[peer.DimensionHandle]bool{}
	for _, region := range regions {
		for _, extent := range region.Extents {
			for _, bounds := range extent {
				used[bounds.Dimension] = true
			}
		}
	}
	names := []string{}
	for _, dimension := range model.Dimensions {
		if used[dimension.Handle] {
			names = append(names, dimension.Name)
		}
	}
	return names
}

// chooseAxis returns the dimension that was asked for if it is in use, and else the one at a default index.
func chooseAxis(inUse []string, asked string, defaultIndex int) string {
	if slices.Contains(inUse, asked) {
		return asked
	}
	return inUse[min(defaultIndex, len(inUse)-1)]
}

// spanAlong gives an extent's span along a dimension, from 0 to 1. An extent that lacks the dimension spans it all.
func spanAlong(dimension *omt.Dimension, extent peer.Extent) (low, high float32, has bool) {
	for _, bounds := range extent {
		if bounds.Dimension == dimension.Handle {
			whole := float32(dimension.UpperBound)
			return float32(bounds.Lower) / whole, float32(bounds.Upper) / whole, true
		}
	}
	return 0, 1, false
}
