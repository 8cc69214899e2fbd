package balance

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

const samples = 300

// mixedJob has a narrow and a wide view of measurements, histograms and terms. Every seventh row lacks the wide one.
func mixedJob(threads int) method.Job {
	random := rand.New(rand.NewPCG(1, 2))
	job := method.Job{Threads: threads}
	for v, shape := range []struct {
		cols  int
		zeros float64
	}{{3, 0}, {120, 0}, {40, 0.75}, {400, 0.95}} {
		values, present := matrix.New(samples, shape.cols), make([]bool, samples)
		for i := range values.Data {
			if random.Float64() >= shape.zeros {
				values.Data[i] = 1000 * random.Float32()
			}
		}
		for i := range present {
			present[i] = v != 1 || i%7 != 0
		}
		job.Views = append(job.Views, method.View{Values: values, Present: present})
	}
	return job
}

func balanced(t *testing.T, job method.Job) (Balancer, []matrix.Dense) {
	t.Helper()
	b, err := Learn(t.Context(), job, 16)
	enginetest.Must(t, err)
	views, err := b.Apply(t.Context(), job)
	enginetest.Must(t, err)
	return b, views
}

func TestViewsGetTheirKindAndAMeanLengthOfOne(t *testing.T) {
	job := mixedJob(1)
	b, views := balanced(t, job)
	for v, want := range []kind{measurements, measurements, histograms, terms} {
		var total float64
		for i := range samples {
			total += linear.Length(views[v].Row(i))
		}
		if mean := total / float64(len(job.Views[v].Rows())); b[v].kind != want || math.Abs(mean-1) > 1e-4 {
			t.Errorf("view %d is of kind %d with a mean length of %v, want kind %d and 1", v, b[v].kind, mean, want)
		}
	}
}

func TestThreadsAndAbsentRowsChangeNothing(t *testing.T) {
	_, want := balanced(t, mixedJob(1))
	job := mixedJob(3)
	job.Views[1].Values.(matrix.Dense).Row(7)[0] = -1e30
	if _, got := balanced(t, job); !reflect.DeepEqual(got, want) {
		t.Error("the balanced views differ")
	}
}

func TestRestoredBalancerTreatsARowAloneAsInTraining(t *testing.T) {
	job, state := mixedJob(1), method.State{}
	b, views := balanced(t, job)
	b.Store(state)
	restored, err := Restore(state, job.Widths())
	enginetest.Must(t, err)
	for v, view := range job.Views {
		job.Views[v] = method.View{Values: matrix.Take(view.Values, []int{250}), Present: []bool{true}}
	}
	alone, err := restored.Apply(t.Context(), job)
	enginetest.Must(t, err)
	if !slices.Equal(Join(alone).Data, Join(views).Row(250)) {
		t.Error("the row differs")
	}
	if _, err := Restore(state, []int{3, 121}); err == nil {
		t.Error("a state of other widths was accepted")
	}
}

func TestPrincipalAxesFindAPlantedPlane(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	plane, values := linear.RandomBasis(2, 100, random), matrix.New(samples, 100)
	for i := range samples {
		linear.AddScaled(values.Row(i), float32(10*random.NormFloat64()), plane.Row(0))
		linear.AddScaled(values.Row(i), float32(random.NormFloat64()), plane.Row(1))
	}
	multiplier := linear.NewMultiplier(1)
	defer multiplier.Close()
	axes, _, err := principalAxes(t.Context(), multiplier, values, random.Perm(samples), 5, random)
	enginetest.Must(t, err)
	for i := range plane.Rows {
		if cosine := math.Abs(linear.Dot(axes.Row(i), plane.Row(i))); cosine < 0.999 {
			t.Errorf("axis %d has a cosine of %v with the planted one", i, cosine)
		}
	}
}

func TestConstantViewsBecomeZeros(t *testing.T) {
	for _, value := range []float32{0, 0.1} {
		values := matrix.Dense{Rows: 5, Cols: 50, Data: slices.Repeat([]float32{value}, 250)}
		_, views := balanced(t, method.Job{Views: []method.View{{Values: values, Present: slices.Repeat([]bool{true}, 5)}}})
		if length := linear.Length(views[0].Data); length != 0 {
			t.Errorf("a view of %v has a length of %v", value, length)
		}
	}
}

func TestLearnStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Learn(ctx, mixedJob(1), 16); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
