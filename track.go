package facet

import (
	"context"
	"fmt"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/backend"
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
		return fault.Usage.Errorf("%v is a number of epochs, at least 1, not %d", fault.Field("Config.Track"), track.Every)
	case track.Every > 0 && track.Score == nil:
		return fault.Usage.Errorf("tracking needs a Score function")
	case track.Every > 0 && c.K == 0:
		return fault.Usage.Errorf("%v needs the number of clusters before training: give %v a number", fault.Field("Config.Track"), fault.Field("Config.K"))
	}
	return nil
}

// tracker scores the epochs that a Track asks for.
type tracker struct {
	Track
	// finish is what the method last gave to AllowTracking, and place finds the clusters of its state.
	finish func() (method.State, error)
	place  func(method.State) ([]int, error)
	// stop ends the fit with an error.
	stop func(error)
}

func newTracker(ctx context.Context, data *dataset.Data, config Config, model *Model, stop func(error)) *tracker {
	return &tracker{Track: config.Track, stop: stop, place: func(state method.State) (clusters []int, err error) {
		interim := *model
		interim.state = state
		err = config.Hardware.use(func(device backend.Device) error {
			job := interim.job(data, device, config.Hardware.threads())
			if _, err := interim.decide(ctx, job, config); err != nil {
				return err
			}
			placed, err := interim.embed(ctx, job)
			if err == nil {
				placed, err = interim.partition(ctx, job, placed, 0)
			}
			clusters = placed.Clusters
			return err
		})
		return clusters, err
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
	clusters, err := t.place(state)
	if err != nil {
		return metrics.Scores{}, err
	}
	return t.Score(clusters)
}
