// Package method says what a clustering method is. The methods are in the
// packages below it, one a family. They never see files, flags or labels.
package method

import (
	"context"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/prepare/harmony"
)

// Method is a way to cluster. It holds no state: Fit returns all that it learns.
type Method interface {
	Info() Info
	// Settings returns a pointer to a new struct of the method's settings, tagged
	// for package setting. The preset is one of Info's or "", and missing says
	// whether any sample lacks a view.
	Settings(preset string, missing bool) any
	// Fit trains on the job. It reads job.K only if its Info NeedsK.
	Fit(ctx context.Context, job Job) (State, error)
	// Compile prepares a state for use on the job's device. Of the job's views it reads only the widths.
	Compile(ctx context.Context, job Job, state State) (Predictor, error)
}

// Predictor embeds the samples of a job that differs from the compiled one only in its rows. A
// fit's own labels come from it too. It can be called any number of times, but not concurrently.
type Predictor func(ctx context.Context, job Job) (Prediction, error)

// MissingRule is implemented by the settings of a method that takes missing views under only some of them.
type MissingRule interface {
	// RefuseMissing returns nil if samples may lack a view, and otherwise why not and the way out.
	RefuseMissing() error
}

// Lightened is implemented by the settings of a method that can be fitted again for less, once the outcome of a whole fit is known.
type Lightened interface {
	// Refitting returns the settings for the refits that measure the stability of the fit that has the state and k clusters.
	Refitting(state State, k int) any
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
	// Scaling is what "auto" scaling means for this method: one of package prepare's.
	Scaling string
	// Partition divides the method's embedding, unless the user names another. It is nil
	// if the network itself assigns the clusters, and so needs k before it can train.
	Partition *partition.Partitioner
	// SizedByK says that the width of the embedding follows k, so that the method needs k first although it has a Partition.
	SizedByK bool
	// SpectralEmbedding says that a spectral partition's coordinates replace the embedding that users get.
	SpectralEmbedding bool
	Presets           []Preset
	// Revision counts the changes to the method's results since the first release, and
	// ChoiceRevision those that show only where the fit chooses k. Raise one with each such
	// change, whichever stage it is in, so that no study mixes results from before and after.
	Revision, ChoiceRevision int
}

// NeedsK says whether the method must know the number of clusters before it is fitted.
func (i Info) NeedsK() bool { return i.Partition == nil || i.SizedByK }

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
	Scaling   string
	ScalingOf map[string]string
}

// View is one scaled view, with its kind and its observed values. The rows of absent samples are zeros.
type View = prepare.View

// Job is the input of Fit and of a Predictor. Every sample has at least one view.
type Job struct {
	Views []View
	// Balancing holds the rest of each view's transform, if the Settings are Balanced or Reducing.
	Balancing []prepare.Transform
	// Reduced describes what that makes of each view, while a method whose Settings are Reducing is fitted.
	Reduced []prepare.Reduced
	// projected may hold a wide view's components, before any correction, so that a fit makes them only once.
	projected map[int]View
	// Batches numbers each sample's batch, or is nil. Corrections holds what removes their effects from each view's components.
	Batches     []int
	Corrections []harmony.Correction
	// Weights holds those that the user gave to a Decider's views, by position.
	Weights map[int]float64
	K       int
	// Settings is what Method.Settings returned, with the user's changes.
	Settings any
	Seed     uint64
	Device   backend.Device
	// Threads bounds the work outside the device, such as k-means. It is at least 1.
	Threads int
	// Progress is called as a stage starts, with Epoch 0, and after each epoch. It is never nil.
	Progress func(Progress)
	// Warn, which may be nil, is told of each reason to doubt the clusters.
	Warn func(string)
	// Journal lets training stop and resume. It may be nil.
	Journal *nn.Journal
	// Tracker, which may be nil, receives what AllowTracking is given.
	Tracker func(finish func() (State, error))
}

// Progress says how far a stage of training has come.
type Progress = nn.Progress

// State is all that a method has learned, as named matrices.
type State map[string]matrix.Dense

// Prediction has a row or an element for each sample.
type Prediction struct {
	Embedding matrix.Dense
	// A Predictor leaves Placement empty if the method has a partitioner.
	partition.Placement
	// Uninformed lists the samples of which the embedding knows nothing. Their clusters are guesses, and get no confidence.
	Uninformed []int
}
