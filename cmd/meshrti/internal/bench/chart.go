package bench

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// Point is one measurement. Both values must be positive.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Chart is one line on logarithmic axes.
type Chart struct {
	Title  string  `json:"title"`
	XLabel string  `json:"x"`
	YLabel string  `json:"y"`
	Points []Point `json:"points"`
}

// axis spans whole powers of ten, between two pixel positions.
type axis struct{ low, high, from, to float64 }

func (a *axis) include(v float64) {
	a.low, a.high = min(a.low, math.Floor(math.Log10(v))), max(a.high, math.Floor(math.Log10(v))+1)
}

func (a *axis) at(v float64) float64 {
	return a.from + (math.Log10(v)-a.low)/(a.high-a.low)*(a.to-a.from)
}

// SVG draws the chart.
func (c Chart) SVG() string {
	const width, height, left, right, top, bottom = 640, 360, 80, 610, 40, 300
	x := axis{math.Inf(1), math.Inf(-1), left, right}
	y := axis{math.Inf(1), math.Inf(-1), bottom, top}
	for _, p := range c.Points {
		x.include(p.X)
		y.include(p.Y)
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" text-anchor="middle">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="22" font-size="15">%s</text>
<text x="%[3]d" y="342">%[5]s</text>
<text transform="translate(18 %d) rotate(-90)">%s</text>
`, width, height, (left+right)/2, html.EscapeString(c.Title), html.EscapeString(c.XLabel), (top+bottom)/2, html.EscapeString(c.YLabel))
	for power := x.low; power <= x.high; power++ {
		v := math.Pow(10, power)
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="#ddd"/><text x="%.1f" y="318">%s</text>`+"\n", x.at(v), top, bottom, x.at(v), tick(v))
	}
	for power := y.low; power <= y.high; power++ {
		v := math.Pow(10, power)
		fmt.Fprintf(&svg, `<path d="M%d %.1fH%d" stroke="#ddd"/><text x="72" y="%.1f" dy="4" text-anchor="end">%s</text>`+"\n", left, y.at(v), right, y.at(v), tick(v))
	}
	var line []string
	for _, p := range c.Points {
		line = append(line, fmt.Sprintf("%.1f,%.1f", x.at(p.X), y.at(p.Y)))
		fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="#06c"><title>%g: %.4g</title></circle>`+"\n", x.at(p.X), y.at(p.Y), p.X, p.Y)
	}
	fmt.Fprintf(&svg, `<polyline points="%s" fill="none" stroke="#06c" stroke-width="2"/>`+"\n</svg>\n", strings.Join(line, " "))
	return svg.String()
}

func tick(v float64) string {
	switch {
	case v >= 1e6:
		return fmt.Sprintf("%gM", v/1e6)
	case v >= 1e3:
		return fmt.Sprintf("%gk", v/1e3)
	}
	return fmt.Sprintf("%g", v)
}
