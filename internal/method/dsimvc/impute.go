package dsimvc

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// imputer finds a sample's donors for each view: the samples whose mean stands in
// for that view. It searches when a sample is first drawn, so the work grows with
// the number of samples and not with its square.
type imputer struct {
	job        method.Job
	neighbours int
	// features holds each view's stored features, by which neighbours are found.
	features []matrix.Dense
	// donors holds, by sample, a list for each view. A present view's is the sample itself.
	donors map[int][][]int
	// pools holds a pool for a missing view and the view to search by, once it has been needed.
	pools map[[2]int]pool
}

// pool is the samples that have both of two views, and an index of their features in the second.
type pool struct {
	samples []int
	index   *graph.Index
}

func newImputer(job method.Job, neighbours int, features []matrix.Dense) *imputer {
	return &imputer{job: job, neighbours: neighbours, features: features, donors: map[int][][]int{}, pools: map[[2]int]pool{}}
}

// mostDonors bounds the length of a list: the neighbours by the first view, and one by each further view.
func (m *imputer) mostDonors() int { return m.neighbours + len(m.job.Views) - 2 }

// find makes sure that the donors of some samples are known.
func (m *imputer) find(ctx context.Context, samples []int) error {
	views := m.job.Views
	var fresh []int
	for _, sample := range samples {
		if m.donors[sample] != nil {
			continue
		}
		fresh, m.donors[sample] = append(fresh, sample), make([][]int, len(views))
		for v, view := range views {
			if view.Present[sample] {
				m.donors[sample][v] = []int{sample}
			}
		}
	}
	for missing := range views {
		for by := range views {
			if err := m.search(ctx, fresh, missing, by); err != nil {
				return err
			}
		}
	}
	return nil
}

// search adds donors for those of the samples that lack one view and have another.
// It looks among the samples that have both.
func (m *imputer) search(ctx context.Context, samples []int, missing, by int) error {
	hasMissing, hasBy := m.job.Views[missing].Present, m.job.Views[by].Present
	asking := slices.DeleteFunc(slices.Clone(samples), func(sample int) bool { return hasMissing[sample] || !hasBy[sample] })
	if len(asking) == 0 {
		return nil
	}
	qualified, err := m.pool(ctx, missing, by)
	if err != nil {
		return err
	}
	nearest, err := qualified.index.Search(ctx, matrix.Take(m.features[by], asking))
	if err != nil {
		return err
	}
	for i, sample := range asking {
		donors, found := &m.donors[sample][missing], nearest.Rows[i]
		if len(*donors) > 0 {
			found = found[:1]
		}
		for _, candidate := range found {
			*donors = append(*donors, qualified.samples[candidate])
		}
	}
	return nil
}

func (m *imputer) pool(ctx context.Context, missing, by int) (p pool, err error) {
	if known, ok := m.pools[[2]int{missing, by}]; ok {
		return known, nil
	}
	p.samples = slices.DeleteFunc(m.job.Views[by].Rows(), func(sample int) bool { return !m.job.Views[missing].Present[sample] })
	p.index, err = graph.NewIndex(ctx, graph.InnerProduct, matrix.Take(m.features[by], p.samples), m.neighbours, m.job.Threads)
	if err == nil {
		m.pools[[2]int{missing, by}] = p
	}
	return p, err
}

// follow moves the stored features halfway to the current ones, normalises them,
// and forgets the donors.
func (m *imputer) follow(current []matrix.Dense) {
	for v, stored := range m.features {
		for i, x := range current[v].Data {
			stored.Data[i] = (stored.Data[i] + x) / 2
		}
		for i := range stored.Rows {
			linear.Normalise(stored.Row(i))
		}
	}
	clear(m.donors)
	clear(m.pools)
}

// imputedBatch averages donors on the device, so no imputed copy of the data is ever made.
type imputedBatch struct {
	*imputer
	tables []*tensor.Table
	rows   int
	// For each view: one block of rows for each place in a list of donors, with the
	// donor's number and its weight, which is 0 past the end of the list.
	indexes []*tensor.Index
	weights []*tensor.Variable
}

func (m *imputer) newBatch(engine *tensor.Engine, tables []*tensor.Table, rows int) imputedBatch {
	b := imputedBatch{imputer: m, tables: tables, rows: rows}
	for range tables {
		b.indexes = append(b.indexes, engine.NewIndex(m.mostDonors()*rows))
		b.weights = append(b.weights, engine.NewVariable(m.mostDonors()*rows, 1))
	}
	return b
}

// trace returns the batch's views.
func (b imputedBatch) trace(g *tensor.Graph) []*tensor.Tensor {
	xs := make([]*tensor.Tensor, len(b.tables))
	for v, table := range b.tables {
		parts := g.Gather(table, b.indexes[v]).Mul(g.Read(b.weights[v]))
		xs[v] = nn.SumOver(b.mostDonors(), func(place int) *tensor.Tensor { return parts.Block(place*b.rows, 0, b.rows, table.Cols) })
	}
	return xs
}

// set chooses the samples of the runs that follow.
func (b imputedBatch) set(ctx context.Context, samples []int) error {
	if err := b.find(ctx, samples); err != nil {
		return err
	}
	index, weights := make([]int, b.mostDonors()*b.rows), make([]float32, b.mostDonors()*b.rows)
	for v := range b.tables {
		clear(weights)
		for i, sample := range samples {
			donors := b.donors[sample][v]
			for place, donor := range donors {
				index[place*b.rows+i], weights[place*b.rows+i] = donor, 1/float32(len(donors))
			}
		}
		b.indexes[v].Set(index)
		b.weights[v].Set(weights)
	}
	return nil
}
