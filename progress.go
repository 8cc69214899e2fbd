package facet

import (
	"time"

	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/metrics"
)

// Progress says how far a stage of training has come.
type Progress struct {
	Stage string `json:"stage"`
	// Epoch counts the epochs that are finished, of Epochs. It is 0 as the stage starts.
	Epoch  int `json:"epoch"`
	Epochs int `json:"epochs"`
	// Loss holds the epoch's mean of each term of the loss, before weighting.
	Loss []Term `json:"loss,omitempty"`
	// Scores is set in the epochs that Config.Track asks for.
	Scores *metrics.Scores `json:"scores,omitempty"`
	// Resumed marks an epoch that was trained before the checkpoint, and so took no time now.
	Resumed bool `json:"-"`
}

// Term is the value of one named term of a loss.
type Term struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Stage records one stage of a fit.
type Stage struct {
	Name    string  `json:"name"`
	Epochs  int     `json:"epochs"`
	Seconds float64 `json:"seconds"`
}

// past is what a fit has done so far.
type past struct {
	Stages  []Stage    `json:"stages"`
	History []Progress `json:"history"`
	Seconds float64    `json:"seconds"`
}

// recorder times the stages of a fit, keeps their history, and passes their progress on.
type recorder struct {
	report  func(Progress)
	tracker *tracker
	// earlier is the past that came with a checkpoint.
	earlier past

	stages                []Stage
	history               []Progress
	started, stageStarted time.Time
}

func (r *recorder) observe(p method.Progress) {
	progress := Progress{Stage: p.Stage, Epoch: p.Epoch, Epochs: p.Epochs}
	switch {
	case p.Epoch == 0:
		r.stages, r.stageStarted = append(r.stages, Stage{Name: p.Stage}), time.Now()
	case len(r.history) < len(r.earlier.History):
		progress = r.earlier.History[len(r.history)]
		r.history = append(r.history, progress)
		progress.Resumed = true
	default:
		for _, term := range p.Terms {
			progress.Loss = append(progress.Loss, Term(term))
		}
		if !r.tracker.score(&progress) {
			return
		}
		r.history = append(r.history, progress)
	}
	last := len(r.stages) - 1
	r.stages[last].Epochs, r.stages[last].Seconds = p.Epoch, time.Since(r.stageStarted).Seconds()
	if last < len(r.earlier.Stages) {
		r.stages[last].Seconds += r.earlier.Stages[last].Seconds
	}
	if r.report != nil {
		r.report(progress)
	}
}

func (r *recorder) past() past {
	return past{r.stages, r.history, r.earlier.Seconds + time.Since(r.started).Seconds()}
}
