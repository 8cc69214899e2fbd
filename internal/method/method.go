// Package method says what a clustering method is. The methods are in the
// packages below it, one a family. They never see files, flags or labels.
package method

import (
	"context"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/scale"
)

// Method is a way to cluster. It holds no state: Fit returns all that it learns.
type Method interface {
	Info() Info
	// Settings returns a pointer to a new struct of the method's settings, tagged
	// for package setting. The preset is one of Info's or "", and missing says
	// whether any sample lacks a view.
	Settings(preset string, missing bool) any
	Fit(ctx context.Context, job Job) (State, error)
	// Predict places the job's samples. A fit's own labels come from it too.
	Predict(ctx context.Context, job Job, state State) (Prediction, error)
}

// MissingRule is implemented by the settings of a method that takes missing views under only some of them.
type MissingRule interface {
	// RefuseMissing returns nil if samples may lack a view, and otherwise why not and the way out.
	RefuseMissing() error
}

// Info describes a method.
type Info struct {
	Name    string
	Summary string
	// Source cites the paper, by author and title.
	Source string
	// MinViews and MaxViews bound the number of views. A MaxViews of 0 is no bound.
	MinViews, MaxViews int
	// MissingViews says whether samples may lack a view.
	MissingViews bool
	// Scaling is what "auto" scaling means for this method.
	Scaling Scaling
	Presets []Preset
	// Revision counts the changes to the method's results since the first release, and
	// ChoiceRevision those that show only where the fit chooses k. Raise one with each such
	// change, whichever stage it is in, so that no study mixes results from before and after.
	Revision, ChoiceRevision int
}

// MCMVCSource cites the paper that two families of methods come from.
const MCMVCSource = `Geng, Han and Chen, "View-labels Are Indispensable: A Multifacet Complementarity Study of Multi-view Clustering"`

// Scaling names a way to scale a view, as the user would.
type Scaling string

// The scalings that methods and presets ask for.
const (
	ScaleNone       = Scaling(scale.None)
	ScaleMinMax     = Scaling(scale.MinMax)
	ScaleMinMaxView = Scaling(scale.MinMaxView)
	// ScaleNonNegative is ScaleMinMax for a view with negative values, and ScaleNone otherwise.
	ScaleNonNegative = Scaling(scale.NonNegative)
)

// Preset is a paper's choice of views and scaling for one data set.
type Preset struct {
	Name string
	// Views picks views from the paper's file, by name or by position from 1. Nil keeps all.
	Views []string
	// Stack, if set, builds each view from the named variables, one below the
	// other, and StackLabels does so for the labels.
	Stack       [][]string
	StackLabels []string
	// Scaling applies to every view that ScalingOf does not name. "" is the method's own.
	Scaling   Scaling
	ScalingOf map[string]Scaling
}

// View is one scaled view. The rows of absent samples are zeros.
type View struct {
	Values matrix.Source
	// Present has an element for every sample.
	Present []bool
}

// Job is the input of Fit and Predict. Every sample has at least one view.
type Job struct {
	Views []View
	K     int
	// Settings is what Method.Settings returned, with the user's changes.
	Settings any
	Seed     uint64
	Device   backend.Device
	// Threads bounds the work outside the device, such as k-means. It is at least 1.
	Threads int
	// Progress is called as a stage starts, with Epoch 0, and after each epoch. It is never nil.
	Progress func(Progress)
	// Journal lets training stop and resume. It may be nil.
	Journal *nn.Journal
	// Tracker, which may be nil, receives what Offer is given.
	Tracker func(finish func() (State, error))
}

// Progress says how far a stage of training has come.
type Progress = nn.Progress

// State is all that a method has learned, as named matrices.
type State map[string]matrix.Dense

// Prediction places samples in clusters, which count from 0 in no particular order.
type Prediction struct {
	Clusters   []int
	Confidence []float32
	Embedding  matrix.Dense
}
