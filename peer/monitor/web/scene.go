package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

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
	list = slices.DeleteFunc(list, func(o monitor.Object) bool {
		return filter != "" && !strings.Contains(strings.ToLower(o.Name+"\n"+o.Class+"\n"+strings.Join(o.Owners, "\n")), filter)
	})
	p := objectPage{Total: total, Matching: len(list), Pages: max((len(list)+objectsPerPage-1)/objectsPerPage, 1), Objects: []objectRow{}}
	wanted, _ := strconv.Atoi(query.Get("page")) // the first, if it is no number
	p.Page = min(max(wanted, 0), p.Pages-1)
	for _, o := range list[p.Page*objectsPerPage : min((p.Page+1)*objectsPerPage, len(list))] {
		p.Objects = append(p.Objects, objectRow{o, s.values.of(f.Execution, o.Name)})
	}
	p.Missed = s.values.missed.Load()
	return p, nil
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
	used := map[peer.DimensionHandle]bool{}
	for _, r := range list {
		for _, extent := range r.Extents {
			for _, bounds := range extent {
				used[bounds.Dimension] = true
			}
		}
	}
	m := regionMap{Total: total, Dimensions: []string{}, Boxes: [][6]float32{}}
	for _, d := range model.Dimensions {
		if used[d.Handle] {
			m.Dimensions = append(m.Dimensions, d.Name)
		}
	}
	if len(m.Dimensions) == 0 {
		return m, nil
	}
	// axis gives an extent's span along a dimension. One that leaves the dimension out spans it all.
	axis := func(name *string, asked string, usual int) func(peer.Extent) (low, high float32, has bool) {
		*name = asked
		if !slices.Contains(m.Dimensions, asked) {
			*name = m.Dimensions[min(usual, len(m.Dimensions)-1)]
		}
		d, err := model.Dimension(*name)
		return func(extent peer.Extent) (low, high float32, has bool) {
			for _, bounds := range extent {
				if err == nil && bounds.Dimension == d.Handle {
					return float32(bounds.Lower) / float32(d.UpperBound), float32(bounds.Upper) / float32(d.UpperBound), true
				}
			}
			return 0, 1, false
		}
	}
	alongX := axis(&m.X, query.Get("x"), 0)
	alongY := axis(&m.Y, query.Get("y"), 1)
	for _, r := range list {
		for _, extent := range r.Extents {
			left, right, hasX := alongX(extent)
			if bottom, top, hasY := alongY(extent); hasX || hasY {
				m.Boxes = append(m.Boxes, [6]float32{float32(r.Federate), float32(flag(r.Subscribed)), left, right, bottom, top})
			}
		}
	}
	return m, nil
}
