package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a tab of headless Chromium that shows a report.
type browser struct {
	*testing.T
	ctx context.Context

	mutex sync.Mutex
	// requests holds every address that was asked for, and messages all that reached the console.
	requests, messages []string
}

// open shows a fit's report. The test fails if the page writes to the console, or asks for anything but itself.
func open(t *testing.T, fit Fit) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("FACET_REQUIRE_TOOLS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	path := filepath.Join(t.TempDir(), PageFile)
	if err := os.WriteFile(path, []byte(render(t, fit, Options{})[PageFile]), 0o600); err != nil {
		t.Fatal(err)
	}
	// Chromium's sandbox cannot start as root, or in most containers.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.NoSandbox,
		chromedp.WindowSize(1280, 1400), chromedp.StartTimeout(5*time.Minute))
	allocator, stopProgram := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	b := &browser{T: t}
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(b.hear))
	b.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		stopProgram()
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if len(b.messages) > 0 || !slices.Equal(b.requests, []string{"file://" + path}) {
			t.Errorf("the console has %q, and the requests were %q", b.messages, b.requests)
		}
	})
	b.do(chromedp.Navigate("file://" + path))
	return b
}

func (b *browser) hear(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, event.Request.URL)
	case *log.EventEntryAdded:
		b.messages = append(b.messages, event.Entry.Text)
	case *runtime.EventConsoleAPICalled:
		b.messages = append(b.messages, fmt.Sprint("console.", event.Type))
	case *runtime.EventExceptionThrown:
		b.messages = append(b.messages, event.ExceptionDetails.Exception.Description)
	}
}

// do acts, and waits until the page has been drawn.
func (b *browser) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, action); err != nil {
		b.Fatal(err)
	}
	evaluate[bool](b, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

func evaluate[T any](b *browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// colourAt returns the colour of the embedding's map at a point's place.
func (b *browser) colourAt(point int) string {
	b.Helper()
	return evaluate[string](b, fmt.Sprintf(`{
		const { canvas } = sheets[0], [x, y] = sheets[0].at(%d).map(v => v * canvas.width / canvas.clientWidth);
		const copy = new OffscreenCanvas(1, 1).getContext("2d");
		copy.drawImage(canvas, -Math.round(x), -Math.round(y));
		"#" + [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)].map(v => v.toString(16).padStart(2, "0")).join("");
	}`, point))
}

func TestThePageWorksInChromium(t *testing.T) {
	fit := fullFit(t)
	b, a := open(t, fit), mustAnalyse(t, fit)
	// The last point is drawn over any others.
	point := len(a.rows) - 1
	row := a.rows[point]

	b.do(chromedp.Click(`#colourings label:nth-of-type(2)`))
	confidence := a.Colourings[1]
	if got, want := b.colourAt(point), confidence.Groups[confidence.Of[point]].Color.String(); got != want {
		t.Errorf("coloured by confidence, the point is %s, want %s", got, want)
	}
	b.do(chromedp.Click(fmt.Sprintf("#legend button:nth-child(%d)", (confidence.Of[point]+1)%len(confidence.Groups)+1)))
	if got := b.colourAt(point); got == confidence.Groups[confidence.Of[point]].Color.String() {
		t.Error("the point keeps its colour when another group is singled out")
	}
	b.do(chromedp.Click(`#colourings label:nth-of-type(3)`))
	if got := evaluate[string](b, `document.querySelector("#legend button").textContent`); !strings.HasPrefix(got, "</script><img") {
		t.Errorf("coloured by label, the legend starts with %q", got)
	}

	place := evaluate[[2]float64](b, fmt.Sprintf(`{
		const corner = sheets[0].canvas.getBoundingClientRect(), [x, y] = sheets[0].at(%d);
		[corner.left + x, corner.top + y];
	}`, point))
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, place[0], place[1]))
	tip := evaluate[string](b, `document.querySelector("#tip:not([hidden])")?.innerText ?? ""`)
	if want := fmt.Sprintf("%s\nCluster %d,", fit.Data.IDs[row], fit.Result.Clusters[row]); !strings.HasPrefix(tip, want) {
		t.Errorf("the tip says %q, want %q first", tip, want)
	}

	if text := evaluate[string](b, `document.querySelector("#cluster-0").textContent`); !strings.Contains(text, a.Clusters[0].Typical[0].ID) {
		t.Errorf("the first cluster's card lacks its typical id: %q", text)
	}
	if images := evaluate[int](b, "document.images.length"); images > 0 {
		t.Errorf("%d names became elements", images)
	}

	b.do(chromedp.SendKeys("#find", ">s89"))
	if got := evaluate[string](b, `document.getElementById("found").textContent`); got != "1 on the map" {
		t.Errorf("the search found %q", got)
	}

	const phone = 360
	b.do(chromedp.EmulateViewport(phone, 800))
	if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > phone {
		t.Errorf("on a phone %d pixels wide, the page is %d", phone, width)
	}
}
