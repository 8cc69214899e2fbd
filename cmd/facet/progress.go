package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/facetclust/facet"
)

// progress shows how far training has come.
type progress interface {
	update(facet.Progress)
	close()
}

func newProgress(w io.Writer) progress {
	if file, ok := w.(*os.File); ok {
		// Some terminals, such as those of batch systems, have no room for a bar.
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
			return &progressBars{bars: mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))}
		}
	}
	return &progressLines{w: w}
}

// progressBars draws a bar a stage, on a terminal.
type progressBars struct {
	bars    *mpb.Progress
	current *mpb.Bar
}

func (b *progressBars) update(p facet.Progress) {
	if p.Epoch == 0 {
		b.endStage()
		b.current = b.bars.AddBar(int64(p.Epochs),
			mpb.PrependDecorators(decor.Name(p.Stage, decor.WCSyncSpaceR), decor.CountersNoUnit("%d/%d", decor.WCSyncWidth)),
			mpb.AppendDecorators(
				decor.OnComplete(decor.AverageETA(decor.ET_STYLE_GO), "done"),
				decor.OnComplete(decor.Name(" left"), ""),
			))
	}
	b.current.SetCurrent(int64(p.Epoch))
}

// endStage stops a bar that did not reach its end, which Wait would wait for.
func (b *progressBars) endStage() {
	if b.current != nil {
		b.current.Abort(false)
	}
}

func (b *progressBars) close() {
	b.endStage()
	b.bars.Wait()
}

// progressLines prints a line at every tenth of a stage, and at least one a
// minute, so that a log stays short and still shows that the job is alive.
type progressLines struct {
	w                io.Writer
	started, printed time.Time
}

func (l *progressLines) update(p facet.Progress) {
	now := time.Now()
	if p.Epoch == 0 {
		l.started, l.printed = now, now
		return
	}
	newTenth := 10*p.Epoch/p.Epochs > 10*(p.Epoch-1)/p.Epochs
	if !newTenth && now.Sub(l.printed) < time.Minute {
		return
	}
	l.printed = now
	left := now.Sub(l.started) / time.Duration(p.Epoch) * time.Duration(p.Epochs-p.Epoch)
	line := fmt.Sprintf("%s: epoch %d/%d, %v left", p.Stage, p.Epoch, p.Epochs, left.Round(time.Second))
	for _, term := range p.Loss {
		line += fmt.Sprintf(", %s %.4g", term.Name, term.Value)
	}
	fmt.Fprintln(l.w, line)
}

func (l *progressLines) close() {}
