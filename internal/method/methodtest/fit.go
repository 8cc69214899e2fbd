package methodtest

import (
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

// Fitted is a method after a fit with its own partitioner.
type Fitted struct {
	// Job has its Balancing.
	Job   method.Job
	State method.State
	// Decision is empty unless the method is a Decider.
	Decision method.Decision
	// Prediction places the job's samples.
	method.Prediction

	method method.Method
	rule   partition.Rule
}

// Fit takes a job through every stage.
func Fit(t *testing.T, m method.Method, job method.Job) Fitted {
	t.Helper()
	job, err := job.LearnBalancing(t.Context())
	enginetest.Must(t, err)
	f := Fitted{Job: job, method: m}
	f.State, err = m.Fit(t.Context(), job)
	enginetest.Must(t, err)
	if decider, ok := m.(method.Decider); ok {
		f.Decision, err = decider.Decide(t.Context(), job, f.State, method.Goal{K: job.K})
		enginetest.Must(t, err)
		f.State, f.rule = f.Decision.State, f.Decision.Rule
	} else if partitioner := m.Info().Partition; partitioner != nil {
		embedded, err := f.Predict(t, job)
		enginetest.Must(t, err)
		f.rule, err = job.Partition(t.Context(), partitioner, embedded.Embedding, partition.Goal{K: job.K})
		enginetest.Must(t, err)
	}
	f.Prediction, err = f.Predict(t, job)
	enginetest.Must(t, err)
	return f
}

// Predict compiles the state as it is now, and places a job's samples.
func (f Fitted) Predict(t *testing.T, job method.Job) (method.Prediction, error) {
	t.Helper()
	predict, err := f.method.Compile(t.Context(), job, f.State)
	if err != nil {
		return method.Prediction{}, err
	}
	embedded, err := predict(t.Context(), job)
	if err != nil {
		return method.Prediction{}, err
	}
	place, err := method.NewPlacer(t.Context(), f.method.Info(), f.rule, job.Threads)
	enginetest.Must(t, err)
	return place(t.Context(), embedded)
}
