package browsertest

import (
	"fmt"
	"testing"
)

const markup = `<img src=x onerror=document.title=1>`

// The tests share one lab, since a browser takes long to start.
func TestLive(t *testing.T) {
	l := startLab(t)
	l.run(t, "traffic", testTheMatrixShowsWhoGetsMessages)
	l.run(t, "map", testTheMapFitsSmallRegions)
	l.run(t, "namesake", testANamesakeHasNoValues)
	l.run(t, "existence", testOnlyWhatExistsIsShown)
	l.run(t, "staleness", testAValueSaysWhetherItMayBeStale)
	l.run(t, "search", testObjectsAreFoundAskedForAndCut)
	l.run(t, "freeze", testAFrozenServerRaisesTheAlarm)
	l.run(t, "silence", testWhatASilentFederateHasIsNotGuessed)
	l.run(t, "readability", testThePageIsReadable)
	l.run(t, "plot", testANumberIsPlotted)
	l.run(t, "interactions", testInteractionsAreFiltered)
	l.run(t, "why", testDeclarationsAndReasonsAreShown)
	l.run(t, "crowd", testACrowdFitsOnTheWall)
}

func testTheMatrixShowsWhoGetsMessages(s *stage) {
	sender := s.join("a")
	sender.do("regulate")
	subscribers := []*federate{s.join("b-near"), s.join("c-far"), s.join("d-far")}
	for i, f := range subscribers {
		f.do("subscribe", Order{Within: []uint64{uint64(100 * i), uint64(100*i + 50)}})
		f.do("regulate")
		f.do("constrain")
		f.do("advance", Order{Time: 1_000_000})
	}
	sender.do("register", Order{Object: "car", Within: []uint64{10, 20}})
	sender.do("stream", Order{Object: "car", Time: 1})

	p := s.open(4)
	p.focus("#matrix")
	p.press("ArrowRight", "ArrowRight")
	p.await(`/^a → b-near: [12]\d(\.\d)? messages\/s$/.test(text("#cell"))`)
	for _, far := range []string{"c-far", "d-far"} {
		p.press("ArrowRight")
		p.await(shows("#cell", "a → "+far+": 0 messages/s"))
	}
	p.await(`labels("matrix").filter(label => label == "0").length == 11`)
	p.await(shows("#holdups", "holds time at"))
	p.screenshot("traffic")

	// The RTI's own traffic does go to everybody.
	p.enter("#measure", "Bytes per second, the RTI's own included")
	p.await(`/^a → d-far: [1-9].* bytes\/s$/.test(text("#cell"))`)
}

func testTheMapFitsSmallRegions(s *stage) {
	left := s.join("left")
	right := s.join("right")
	p := s.open(2)
	p.await(shows("#region-count", "0 regions") + ` && document.querySelector("#regions-panel").offsetHeight < 60`)
	p.screenshot("folded")

	left.do("subscribe", Order{Within: []uint64{1, 2}})
	right.do("subscribe", Order{Within: []uint64{2, 3}})
	p.await(`["1", "2", "3", "X →"].every(label => labels("map").includes(label))`)
	p.focus("#map")
	p.press("n")
	p.await(`text("#bounds") == "left subscribes in X [1, 2)"`)
	p.screenshot("lanes")

	// The map reaches from 1 to 99 each way, and the pointer is in the larger region only.
	left.do("register", Order{Object: "corner", Within: []uint64{90, 99, 90, 99}})
	right.do("register", Order{Object: "middle", Within: []uint64{1, 60, 1, 60}})
	p.await(`["20", "80", "↑ Y"].every(label => labels("map").includes(label))`)
	p.point("#map", 0.4, 0.6)
	p.await(`text("#bounds") == "right has the region X [1, 60) × Y [1, 60)"`)
	p.screenshot("map")

	p.press("+", "+", "+")
	p.await(`labels("map").includes("50") && !labels("map").includes("80") && fit.ariaPressed == "false"`)
	p.press("0")
	p.await(`labels("map").includes("80")`)
}

func testANamesakeHasNoValues(s *stage) {
	first := s.join("first")
	second := s.join("second")
	first.do("register", Order{Object: "car"})
	p := s.open(2)
	p.openObject("car")
	p.repeatUntil(shows("#object-rows", "Speed = 41"), func() { first.drive("car", 41, 0) })

	first.do("resign")
	p.await(shows("#object-panel .status", "the object does not exist"))
	second.do("register", Order{Object: "car"})
	p.await(shows("#object-rows", "second", "3 values not yet seen"))
	p.require(`!text("#objects").includes("41")`)
}

func testOnlyWhatExistsIsShown(s *stage) {
	here := s.join("here")
	here.do("register", Order{Object: "ours", Within: []uint64{1, 2}})
	other := &stage{T: s.T, lab: s.lab, federation: "other"}
	other.join("there").do("register", Order{Object: "theirs"})
	p := s.open(1)
	p.await(shows("#region-count", "1 region"))
	p.openObject("ours")
	p.enter("#object-filter", "")

	p.enter("#federation", "other")
	p.require(`!text("#objects").includes("ours")`)
	p.await(shows("#object-rows", "theirs"))
	p.reload("federation=other")
	p.await(shows("#object-rows", "theirs"))

	p.enter("#federation", s.federation)
	p.await(shows("#object-rows", "ours"))
	here.do("resign")
	p.await(shows("#objects-panel .pager", "0 of 0") + ` && count("#object-rows tr") == 0`)
	p.press("1")
	p.await(shows("#region-count", "0 regions") + ` && count("#federate-table td") == 0`)
}

func testAValueSaysWhetherItMayBeStale(s *stage) {
	f := s.join("driver")
	f.do("regulate")
	f.do("register", Order{Object: "car"})
	f.do("save", Order{Object: "start"})
	quiet := &stage{T: s.T, lab: s.lab, federation: "quiet"}
	quiet.join("idler")
	p := s.open(1)
	p.openObject("car")
	const speed = "#attribute-rows tr:first-child td:last-child"
	value := func(number int, parts ...string) string {
		return fmt.Sprintf(`text("%s .value") == "%d" && %s`, speed, number, shows(speed, parts...))
	}
	isTrusted := fmt.Sprintf(` && !text(%q).includes("stale")`, speed)

	p.repeatUntil(value(20, "for time 20 · ", " s old", "The last value sent was for time 10")+isTrusted, func() {
		f.drive("car", 20, 20)
		f.drive("car", 10, 10)
	})
	p.await(value(20, "not due yet: its sender is at time 0"))

	// If the copy of a retraction is lost, its value stays. So each try has a later time than the last.
	time := int64(100)
	p.repeatUntil(value(30, "was retracted")+isTrusted, func() {
		time += 2
		f.drive("car", 30, time)
		f.drive("car", 31, time+1)
		f.do("retract")
	})

	// No peer copies a message as large as this.
	f.note("car", "x", 2<<20)
	p.await(value(30, "May be stale. The page has missed messages since") + " && " + shows("#summary", "the page has missed"))
	p.await(shows("#object-rows", "May be stale"))
	p.screenshot("stale")

	f.do("restore", Order{Object: "start"})
	p.await(value(30, "sent before a restore"))
	p.repeatUntil(value(5, "for time 5")+isTrusted, func() { f.drive("car", 5, 5) })

	p.enter("#federation", "quiet")
	p.await(`text("#summary").startsWith("1 federate") && !text("#summary").includes("missed")`)
}

func testObjectsAreFoundAskedForAndCut(s *stage) {
	f := s.join(markup)
	f.do("register", Order{Count: 24_999, Object: "needle " + markup})
	p := s.open(1)
	p.press("2")
	p.await(shows("#objects-panel .pager", "25,000 of 25,000, page 1 of 500"))
	p.require(`count("*") < 2000`)

	// From here on, the keyboard is all that it takes.
	p.press("/", "N", "e", "e", "d")
	p.await(shows("#objects-panel .pager", "1 of 25,000") + " && " + shows("#object-rows", "3 values not yet seen"))
	p.press("ArrowDown")
	p.await(shows("#object-name", "needle "+markup) + " && " + shows("#attribute-rows", "not yet seen"))

	p.repeatUntil(shows("#object-rows", fmt.Sprint("Speed = ", providedSpeed)), func() { p.click("#request-object") })
	p.await(shows("#request-object-outcome", "The owners were asked"))

	p.repeatUntil(shows("#attribute-rows", markup+markup, "Cut here. The value has 7,200 bytes."), func() { f.note("needle "+markup, markup, 200) })
	p.requireOnlyText()
}

func testAFrozenServerRaisesTheAlarm(s *stage) {
	s.join("a")
	p := s.open(1)
	p.resize(390, 500)
	p.await(`text("#mode") == "Live" && text("#alarm") == ""`)

	thaw := s.freeze(0)
	defer thaw()
	p.await(shows("#alarm", "has not answered", "This is not live") + ` && text("#mode") == "Not current"`)
	p.await(shows("#regions-panel .status", "out of date"))
	p.evaluate(`scrollTo(0, 1e6)`)
	p.require(`scrollY > 500 && alarm.getBoundingClientRect().top == 0`)
	p.screenshot("frozen")

	thaw()
	p.await(`text("#mode") == "Live" && text("#alarm") == ""`)
}

func testWhatASilentFederateHasIsNotGuessed(s *stage) {
	s.join("awake")
	frozen := s.join("frozen")
	frozen.do("register", Order{Object: "car", Within: []uint64{1, 2}})
	p := s.open(2)
	p.openObject("car")
	p.repeatUntil(shows("#attribute-rows .value", "41"), func() { frozen.drive("car", 41, 0) })

	thaw := s.freeze(2)
	defer thaw()
	p.await(shows("#attribute-rows", "May be stale.", "Its owner does not answer."))
	p.press("1")
	p.await(shows("#federate-table tbody tr:last-child", "does not answer\t?\t?") + ` && labels("matrix").includes("?")`)
	p.await(shows("#regions-panel .status", `missing. "frozen": it does not answer`))
	p.screenshot("silence")
}

func testThePageIsReadable(s *stage) {
	const family = "👨‍👩‍👧‍👦"
	const stem = "a-very-long-name-for-a-simulator-that-goes-on-and-on-and-only-differs-at-its-end-"
	const time = 1_700_000_000_000
	var all []*federate
	for i := range 13 {
		all = append(all, s.join(fmt.Sprint(stem, i)))
	}
	all = append(all, s.join("ab"+family+family+family+family+family+"-with-a-long-tail-"+family))
	all[0].do("register", Order{Object: stem + "car"})
	for _, f := range all[1:] {
		f.do("subscribe", Order{Attribute: "Position"})
		f.do("advance", Order{Time: time})
	}
	all[0].do("stream", Order{Object: stem + "car", Time: time})

	p := s.open(14)
	p.await(shows("#federate-table", "its-end-11", "its-end-12", "tail-"+family, "1700000000000"))
	const names = `labels("matrix").filter(label => label.includes("…")).map(label => label.split("  ")[0])`
	p.await(`new Set(` + names + `).size == 14`)
	p.require(fmt.Sprintf(`%s.at(-1).replaceAll(%q, "").match(/^[a-z…-]+$/)`, names, family))
	p.await(`labels("matrix").filter(label => /^[\d.]+$/.test(label)).length == 14 + 14 * 13`)
	const ticks = `labels("progress").filter(label => label.startsWith("1700000000"))`
	p.await(ticks + `.length >= 2 && new Set(` + ticks + `).size == ` + ticks + `.length`)

	const background = `getComputedStyle(document.body).backgroundColor`
	const isLight = background + ` == "rgb(238, 241, 245)"`
	for _, scheme := range []string{"dark", "light"} {
		p.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme)
		p.await(fmt.Sprintf("(%s) == %v", isLight, scheme == "light"))
		p.screenshot(scheme)
	}
	p.press("t")
	p.openObject(stem + "car")
	p.reload("name=")
	p.await(`!(` + isLight + `) && ` + shows("#object-name", stem+"car"))
	p.enter("#theme", "System theme")

	p.resize(390, 800)
	for view, content := range []string{"#federate-tiles li", "#attribute-rows td", "#interactions-panel .pager small", "#class-rows td"} {
		p.press(fmt.Sprint(view + 1))
		p.await(fmt.Sprintf(`text(%q) != ""`, content))
		p.require(`document.documentElement.scrollWidth <= 390`)
		p.screenshot(fmt.Sprint("narrow-", view+1))
	}
}

func testANumberIsPlotted(s *stage) {
	f := s.join("driver")
	f.do("regulate")
	f.do("register", Order{Object: "car"})
	f.do("stream", Order{Object: "car"})
	p := s.open(1)
	p.openObject("car")
	p.enter("#field", "Position.North")
	p.await(`/The plot has \d{2,} values/.test(text("#point")) && labels("plot").includes("0")`)
	f.note("car", "x", 2<<20)
	p.await(shows("#plot-panel .status", "Breaks in the line where messages are missing"))
	p.screenshot("plot")

	p.repeatUntil(`enter("#field", "Speed") && enter("#against", "over logical time") && `+shows("#point", "900 for time 30"), func() {
		f.drive("car", 900, 30)
		f.drive("car", 400, 20)
	})
	p.focus("#plot")
	p.repeatUntil(shows("#point", "400 for time 20"), func() {
		f.drive("car", 400, 20)
		p.press("ArrowLeft", "ArrowLeft", "ArrowLeft")
	})
	p.click("#plot-panel .enlarge")
	p.await(`plot.clientWidth > 1200 && ` + shows("#point", "for time"))
}

func testInteractionsAreFiltered(s *stage) {
	amy := s.join("amy")
	amy.do("regulate")
	bob := s.join("bob")
	p := s.open(2)
	p.press("3")
	p.repeatUntil(shows("#interaction-rows", "Loudness = 3", "Loudness = 8", markup, "retracted"), func() {
		amy.do("honk", Order{Count: 3, Time: 12, Data: []byte(markup)})
		amy.do("retract")
		bob.do("honk", Order{Count: 8, Data: []byte("make way")})
	})
	p.requireOnlyText()
	p.screenshot("interactions")

	for filter, sender := range map[string]string{"horn BOB": "bob", "loudness=3": "amy"} {
		p.enter("#interaction-filter", filter)
		p.await(fmt.Sprintf(`/^(%s\n?)+$/.test(text("#interaction-rows td:nth-child(3)"))`, sender))
	}
	p.enter("#interaction-filter", "siren")
	p.await(`text("#interactions-panel .pager small").startsWith("0 of ") && count("#interaction-rows tr") == 0`)
	p.click("#hold")
	p.await(shows("#interactions-panel .status", "The list is held"))
}

func testDeclarationsAndReasonsAreShown(s *stage) {
	owner := s.join("owner")
	owner.do("unpublish", Order{Attribute: "Note"})
	owner.do("regulate")
	owner.do("register", Order{Object: "car", Within: []uint64{10, 20}})
	s.join("deaf").do("subscribe")
	s.join("noter").do("subscribe", Order{Attribute: "Note"})
	s.join("far").do("subscribe", Order{Within: []uint64{20, 30}})
	s.join("near").do("subscribe", Order{Within: []uint64{19, 30}})
	slow := s.join("slow")
	slow.do("subscribe", Order{Attribute: "Speed"})
	slow.do("constrain")
	slow.do("advance", Order{Time: 50})

	p := s.open(6)
	p.press("4")
	p.await(shows("#class-rows tr:first-child td:nth-child(2)", "deaf, far, near, noter, slow\nSpeed, Position, Note", "owner\nSpeed, Position"))
	p.await(shows("#class-rows tr:first-child td:nth-child(3)", "far, near\nPosition · in 1 region", "noter\nNote", "slow\nSpeed"))
	p.screenshot("declarations")
	p.enter("#class-filter", "horn")
	p.await(`text("#class-count") == "1 of 2" && text("#class-rows td:nth-child(3)") == "deaf"`)

	owner.drive("car", 1, 7)
	p.openObject("car")
	for _, c := range [][]string{
		{"deaf", "Not subscribed."},
		{"noter", "Not published.", "Nobody owns Note"},
		{"near", "Gets it."},
		{"slow", "Waiting for time.", "An update for time 7", `"owner" holds time at 1`},
		{"far", "No overlap.", "X [20, 30)", "X [10, 20)"},
	} {
		p.enter("#receiver", c[0])
		p.await(shows("#verdict", c[1:]...))
	}
	p.screenshot("why")
}

func testACrowdFitsOnTheWall(s *stage) {
	const crowd = 64
	for i := range uint64(crowd) {
		f := s.join(fmt.Sprintf("simulator-%02d", i))
		x := 100 * (i % 8)
		y := 100 * (i / 8)
		f.do("subscribe", Order{Within: []uint64{x, x + 180, y, y + 180}})
		f.do("register", Order{Object: f.name + ".car", Within: []uint64{x + 40, x + 41, y + 40, y + 41}, Count: 150})
		if i%4 == 0 {
			f.do("stream", Order{Object: f.name + ".car", Time: int64(i + 1)})
		}
	}

	p := s.open(crowd)
	p.resize(1920, 1080)
	p.await(`count("#federate-tiles li") == 64 && !text("#federate-tiles").includes("?") && ` + shows("#region-count", "128 regions"))
	p.await(`[document.documentElement, document.querySelector("#federates-panel .scroll")].every(e => e.scrollHeight <= e.clientHeight)`)
	p.await(`/^The fullest cell is [1-9]/.test(text("#cell"))`)
	p.screenshot("crowd")
	p.click("#traffic-panel .enlarge")
	p.await(`labels("matrix").filter(label => label.startsWith("simulator-")).length == 64`)
	p.screenshot("crowd-traffic")
	p.press("Escape", "2")
	p.await(shows("#objects-panel .pager", "9,664 of 9,664"))
}
