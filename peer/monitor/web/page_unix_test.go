//go:build unix

package web_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
)

// tab drives headless Chromium over browserInput debugging pipe.
type tab struct {
	*rig.Rig
	to      *os.File
	from    *bufio.Reader
	calls   int
	session string
}

type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
}

func openTab(r *rig.Rig, url string) *tab {
	browserInput, to, err := os.Pipe()
	r.Check(err)
	from, browserOutput, err := os.Pipe()
	r.Check(err)
	browser := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-pipe", "--window-size=1360,1150", "--user-data-dir="+r.TempDir())
	browser.ExtraFiles = []*os.File{browserInput, browserOutput}
	r.Check(browser.Start())
	r.Check(browserOutput.Close())
	b := &tab{Rig: r, to: to, from: bufio.NewReader(from)}
	r.Cleanup(func() {
		r.Check(to.Close()) // that ends it
		r.Check(browser.Wait())
	})
	target := b.call("Target.createTarget", fmt.Sprintf(`{"url": %q}`, url)).TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, target)).SessionID
	return b
}

func (b *tab) call(method, parameters string) result {
	b.calls++
	rig.Must(fmt.Fprintf(b.to,
		`{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.calls, b.session, method, parameters))
	for {
		var answer struct {
			ID     int
			Result result
		}
		message := rig.Must(b.from.ReadBytes(0))
		b.Check(json.Unmarshal(message[:len(message)-1], &answer))
		if answer.ID == b.calls {
			return answer.Result
		}
	}
}

// evaluate returns the value of a script as JSON.
func (b *tab) evaluate(script string) string {
	quoted := rig.Must(json.Marshal(script))
	answer := b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %s, "awaitPromise": true}`, quoted))
	return string(answer.Result.Value)
}

func (b *tab) await(condition string) {
	b.Helper()
	b.Eventually(condition, func() bool { return b.evaluate(condition) == "true" })
}

func TestPageWith64PeersAnd10000Objects(t *testing.T) {
	if os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") != "1" {
		t.Skip("it needs Chromium; MESHRTI_TEST_REQUIRE_TOOLS=1 runs it")
	}
	const peers = 64
	const objects = 10_000
	const markup = `<img src=x onerror=document.title=1>`
	r := rig.New(t)
	ctx := t.Context()
	federates := []*rig.Federate{r.Join(markup, peer.Callbacks{})}
	named := r.Register(federates[0], markup)
	url := serve(r)
	var joining sync.WaitGroup
	federates = append(federates, make([]*rig.Federate, peers-1)...)
	for i := 1; i < peers; i++ {
		joining.Go(func() { federates[i] = r.Join(fmt.Sprintf("peer-%02d", i), peer.Callbacks{}) })
	}
	joining.Wait()
	x := rig.Must(federates[0].GetDimensionHandle("X"))
	y := rig.Must(federates[0].GetDimensionHandle("Y"))
	for i := range uint64(objects - 1) {
		f := federates[i*peers/objects]
		column := peer.Range{Dimension: x, Lower: i % 100, Upper: i%100 + 1}
		row := peer.Range{Dimension: y, Lower: i / 100, Upper: i/100 + 1}
		region := rig.Must(f.NewRegion(column, row))
		pairs := []peer.AttributeRegions{{Attributes: []peer.AttributeHandle{f.Speed}, Regions: []peer.RegionHandle{region}}}
		car := rig.Must(f.RegisterObjectInstanceWithRegions(ctx, f.Car, "", pairs))
		r.Drive(f, car, uint32(i))
	}

	b := openTab(r, url)
	b.await(`document.querySelectorAll("#federates tr").length == 64`)
	b.await(`document.querySelector("#count").textContent.startsWith("10000 of 10000")`)
	b.await(`document.querySelector("#regions").textContent.startsWith("9999;")`)
	b.await(`["timeline", "matrix", "map"].every(id => { const c = document.getElementById(id);
		return c.getContext("2d").getImageData(0, 0, c.width, c.height).data.filter(v => v).length > 5000 })`)
	t.Log("the longest gap between frames in 3 s, in ms:", b.evaluate(`new Promise(done => { let last, worst = 0, end;
		requestAnimationFrame(function frame(now) { end ??= now + 3000; worst = Math.max(worst, now - (last ?? now)); last = now;
			now < end ? requestAnimationFrame(frame) : done(Math.round(worst)) }) })`))
	if elements := b.evaluate(`document.querySelectorAll("*").length < 2000`); elements != "true" {
		t.Error("the page grows with the number of objects")
	}
	picture := filepath.Join(t.ArtifactDir(), "page.png")
	r.Check(os.WriteFile(picture, b.call("Page.captureScreenshot", "{}").Data, 0o600))

	b.evaluate(`filter.value = "<img"; filter.oninput()`)
	r.Eventually("the values are shown, as text", func() bool {
		r.Drive(federates[0], named, 42)
		note := []peer.AttributeValue{{Handle: federates[0].Note, Data: []byte(markup)}}
		rig.Must(federates[0].UpdateAttributeValues(ctx, named, note))
		time.Sleep(100 * time.Millisecond)
		script := fmt.Sprintf(`{ const m = %q,
			cells = [...document.querySelector("#objects tr").cells].map(c => c.textContent);
			count.textContent.startsWith("158 of") && cells[0] == m && cells[2] == m &&
				cells[3].includes(m) && cells[3].includes("Speed = 42") }`, markup)
		return b.evaluate(script) == "true"
	})
	if clean := b.evaluate(`document.title == "meshrti" && !document.querySelector("img")`); clean != "true" {
		t.Error("a federate's text became markup")
	}
}
