package facet

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/metrics"
)

// Track scores the clusters during training, to show how they converge. It never
// changes the result. Pretraining has no clusters yet, and is not tracked.
type Track struct {
	// Every is the number of epochs between scores. 0 tracks nothing.
	Every int `json:"every,omitempty"`
	// Score is given the clusters that the fit would have if it ended now.
	Score func(clusters []int) (metrics.Scores, error) `json:"-"`
}

func (c Config) checkTrack() error {
	switch track := c.Track; {
	case track.Every < 0:
		return fmt.Errorf("--track is a number of epochs, at least 1, not %d", track.Every)
	case track.Every > 0 && track.Score == nil:
		return errors.New("tracking needs a Score function")
	case track.Every > 0 && c.K == 0:
		return errors.New("--track needs the number of clusters before training: give -k a number")
	}
	return nil
}

// tracker scores the epochs that a Track asks for.
type tracker struct {
	Track
	// finish is what the method last offered, and place finds the clusters of its state.
	finish func() (method.State, error)
	place  func(method.State) (*Prediction, error)
	// stop ends the fit with an error.
	stop func(error)
}

func newTracker(ctx context.Context, data *dataset.Data, config Config, model *Model, stop func(error)) *tracker {
	return &tracker{Track: config.Track, stop: stop, place: func(state method.State) (*Prediction, error) {
		interim := *model
		interim.state, interim.numbers = state, numberBySize(nil, model.k)
		return interim.place(ctx, data, config.Hardware)
	}}
}

func (t *tracker) follow(finish func() (method.State, error)) { t.finish = finish }

// score sets p's scores if they are due. It returns false if it had to stop the fit.
func (t *tracker) score(p *Progress) bool {
	// A step without a loss, such as a spectral cut, is not an epoch of training.
	if t.Every == 0 || t.finish == nil || p.Loss == nil || p.Epoch%t.Every != 0 {
		return true
	}
	scores, err := t.scores()
	if err != nil {
		t.stop(fmt.Errorf("tracking epoch %d of stage %q: %w", p.Epoch, p.Stage, err))
		return false
	}
	p.Scores = &scores
	return true
}

func (t *tracker) scores() (metrics.Scores, error) {
	state, err := t.finish()
	if err != nil {
		return metrics.Scores{}, err
	}
	placed, err := t.place(state)
	if err != nil {
		return metrics.Scores{}, err
	}
	return t.Score(placed.Clusters)
}
