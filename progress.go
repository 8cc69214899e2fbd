package facet

import (
	"time"

	"github.com/facetclust/facet/internal/method"
)

// Progress says how far a stage of training has come.
type Progress struct {
	Stage string
	// Epoch counts the epochs that are finished, of Epochs. It is 0 as the stage starts.
	Epoch, Epochs int
	// Loss holds the epoch's mean of each term of the loss, before weighting.
	Loss []Term
}

// Term is the value of one named term of a loss.
type Term struct {
	Name  string
	Value float64
}

// Stage records one stage of a fit.
type Stage struct {
	Name    string  `json:"name"`
	Epochs  int     `json:"epochs"`
	Seconds float64 `json:"seconds"`
}

// stageRecorder times the stages of a fit, and passes its progress on.
type stageRecorder struct {
	report  func(Progress)
	stages  []Stage
	history []Progress
	started time.Time
}

func (r *stageRecorder) observe(p method.Progress) {
	if p.Epoch == 0 {
		r.stages = append(r.stages, Stage{Name: p.Stage})
		r.started = time.Now()
	}
	stage := &r.stages[len(r.stages)-1]
	stage.Epochs, stage.Seconds = p.Epoch, time.Since(r.started).Seconds()
	loss := make([]Term, len(p.Terms))
	for i, term := range p.Terms {
		loss[i] = Term(term)
	}
	progress := Progress{Stage: p.Stage, Epoch: p.Epoch, Epochs: p.Epochs, Loss: loss}
	if p.Epoch > 0 {
		r.history = append(r.history, progress)
	}
	if r.report != nil {
		r.report(progress)
	}
}
