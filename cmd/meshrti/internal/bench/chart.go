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
type axis struct {
	// low and high are the exponents at the ends.
	low, high float64
	// from and to are the pixel positions of the ends.
	from, to float64
}

// newAxis returns an axis that holds no value yet.
func newAxis(from, to float64) axis {
	return axis{low: math.Inf(1), high: math.Inf(-1), from: from, to: to}
}

func (a *axis) include(v float64) {
	exponent := math.Floor(math.Log10(v))
	a.low = min(a.low, exponent)
	a.high = max(a.high, exponent+1)
}

// at returns the pixel position of a value.
func (a *axis) at(v float64) float64 {
	return a.from + (math.Log10(v)-a.low)/(a.high-a.low)*(a.to-a.from)
}

// These are the size of the picture and the edges of the plot in it, in pixels.
const (
	width  = 640
	height = 360
	left   = 80
	right  = 610
	top    = 40
	bottom = 300
)

// These are the formats of the picture's parts.
const (
	svgStart = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" ` +
		`font-family="sans-serif" font-size="12" text-anchor="middle">` + "\n" +
		`<rect width="100%%" height="100%%" fill="white"/>` + "\n"
	svgTitle  = `<text x="%d" y="22" font-size="15">%s</text>` + "\n"
	svgXLabel = `<text x="%d" y="342">%s</text>` + "\n"
	svgYLabel = `<text transform="translate(18 %d) rotate(-90)">%s</text>` + "\n"
	svgXTick  = `<path d="M%.1f %dV%d" stroke="#ddd"/><text x="%.1f" y="318">%s</text>` + "\n"
	svgYTick  = `<path d="M%d %.1fH%d" stroke="#ddd"/><text x="72" y="%.1f" dy="4" text-anchor="end">%s</text>` + "\n"
	svgPoint  = `<circle cx="%.1f" cy="%.1f" r="3" fill="#06c"><title>%g: %.4g</title></circle>` + "\n"
	svgLine   = `<polyline points="%s" fill="none" stroke="#06c" stroke-width="2"/>` + "\n"
)

// SVG draws the chart.
func (c Chart) SVG() string {
	x := newAxis(left, right)
	y := newAxis(bottom, top)
	for _, p := range c.Points {
		x.include(p.X)
		y.include(p.Y)
	}

	var svg strings.Builder
	fmt.Fprintf(&svg, svgStart, width, height)
	fmt.Fprintf(&svg, svgTitle, (left+right)/2, html.EscapeString(c.Title))
	fmt.Fprintf(&svg, svgXLabel, (left+right)/2, html.EscapeString(c.XLabel))
	fmt.Fprintf(&svg, svgYLabel, (top+bottom)/2, html.EscapeString(c.YLabel))
	for power := x.low; power <= x.high; power++ {
		v := math.Pow(10, power)
		fmt.Fprintf(&svg, svgXTick, x.at(v), top, bottom, x.at(v), tick(v))
	}
	for power := y.low; power <= y.high; power++ {
		v := math.Pow(10, power)
		fmt.Fprintf(&svg, svgYTick, left, y.at(v), right, y.at(v), tick(v))
	}

	var line []string
	for _, p := range c.Points {
		line = append(line, fmt.Sprintf("%.1f,%.1f", x.at(p.X), y.at(p.Y)))
		fmt.Fprintf(&svg, svgPoint, x.at(p.X), y.at(p.Y), p.X, p.Y)
	}
	fmt.Fprintf(&svg, svgLine, strings.Join(line, " "))
	svg.WriteString("</svg>\n")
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
