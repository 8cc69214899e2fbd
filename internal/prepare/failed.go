package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/average"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
)

// An assay that failed in some samples gives them a region of the view to themselves, which holds every class. So the view is
// covered with regions, and each is asked how much it tells of the other views. The idea of trusting each sample's views apart is
// that of Hao et al., "Integrated analysis of multimodal single-cell data". Regions let a model do so without holding samples.
//
// The step stores a row for each region: 1 if it is one of failures, its variance in a column, and then its centre.
const (
	failedField = iota
	varianceField
	centreField
)

// Failures returns the steps that take a view as absent where its assay failed, and how many of the given samples that is
// true of. Without any, there are no steps. It takes the components of all views, of the same samples.
func Failures(ctx context.Context, views []View, v int, seed uint64, threads int) (_ Transform, failed int, err error) {
	const leading, mostRegions, regionRows, fewestRegions = 32, 16, 10, 4
	others, rows := besides(views, v)
	count := min(mostRegions, len(rows)/regionRows)
	// A few columns, such as a site or a position, often have nothing to do with a class. They cannot overrule a view.
	if count < fewestRegions || others.Cols <= narrow {
		return nil, 0, nil
	}
	points := matrix.Take(views[v].Values, rows).Left(leading)
	stored, regions, err := cover(ctx, points, count, seed)
	if err != nil {
		return nil, 0, err
	}
	whitened := matrix.Collect(others)
	standardiseObserved(whitened)
	told := toldBy(regions, whitened)
	failing := failingRegions(regions, points, told)
	var suspects []int
	var working [][]int
	for r, rows := range regions {
		if failing[r] {
			stored.Row(r)[failedField], suspects = 1, append(suspects, rows...)
		} else if len(rows) > 0 {
			working = append(working, rows)
		}
	}
	// Fewer suspects may be a rare class that only this view shows. With more, the few other regions may tell something by chance.
	const fewest, most = 0.07, 2. / 3
	if share := float64(len(suspects)) / float64(len(rows)); len(suspects) < regionRows || share < fewest || share > most ||
		!tellMuch(working, whitened) || !mislead(working, suspects, points, told) {
		return nil, 0, nil
	}
	// A type of cell that is spread all over a tissue also tells nothing of its place, but splits no clusters.
	const clustered = 0.2
	if share, err := partition.ShareAcrossGaps(ctx, matrix.Collect(told), cluster.Gap.Distinctness, threads); err != nil || share < clustered {
		return nil, 0, err
	}
	// A failure leaves nothing to see. Where the view has clusters among the suspects, it works there, and shows what the others do not.
	if share, err := partition.ShareAcrossGaps(ctx, matrix.Take(points, suspects), cluster.Gap.Distinctness, threads); err != nil || share >= clustered/2 {
		return nil, 0, err
	}
	if mingled, err := mingle(ctx, others, suspects, threads); err != nil || !mingled {
		return nil, 0, err
	}
	// What follows takes a view to be centred.
	mean := average.Of(matrix.Take(views[v].Values, rows), slices.Concat(working...))
	for r := range stored.Rows {
		linear.AddScaled(stored.Row(r)[centreField:], -1, mean[:points.Cols])
	}
	return Transform{{Centre, matrix.RowOf(mean...)}, {FailedAbsent, stored}}, len(suspects), nil
}

// besides returns the samples that have a view and another, with the leading components of all those others at equal variances.
func besides(views []View, v int) (others matrix.Dense, rows []int) {
	const leading = 10
	rest := slices.Delete(slices.Clone(views), v, v+1)
	rows = slices.DeleteFunc(views[v].Rows(), func(row int) bool {
		return !slices.ContainsFunc(rest, func(view View) bool { return view.Present[row] })
	})
	parts := make([]matrix.Dense, len(rest))
	for u, view := range rest {
		parts[u] = matrix.Take(view.Values, rows).Left(leading)
		linear.Normalise(parts[u].Data)
	}
	return matrix.Join(parts), rows
}

// cover returns what the step stores, and the points of each region. A region has its own variance, so that scattered failures get one too.
func cover(ctx context.Context, points matrix.Dense, count int, seed uint64) (stored matrix.Dense, regions [][]int, _ error) {
	const rounds = 4
	centres, err := cluster.KMeans(ctx, points, count, cluster.KMeansOptions{Seed: seed})
	if err != nil {
		return matrix.Dense{}, nil, err
	}
	of, _ := cluster.Assign(points, centres)
	// It serves a region of equal rows.
	least := max(1e-3*linear.Dot(points.Data, points.Data)/float64(len(points.Data)), math.SmallestNonzeroFloat32)
	for range rounds {
		stored = matrix.Dense{Cols: centreField + points.Cols}
		for _, rows := range cluster.Members(of, count) {
			if len(rows) < average.Fewest {
				continue
			}
			variance := least + squaresAboutMean(points, rows)/float64((len(rows)-1)*points.Cols)
			stored.Rows, stored.Data = stored.Rows+1, append(append(stored.Data, 0, float32(variance)), average.Of(points, rows)...)
		}
		for i := range of {
			of[i] = likeliestRegion(stored, points.Row(i))
		}
	}
	return stored, cluster.Members(of, stored.Rows), nil
}

func likeliestRegion(stored matrix.Dense, row []float32) (likeliest int) {
	least := math.Inf(1)
	for r := range stored.Rows {
		centre, variance := stored.Row(r)[centreField:], float64(stored.Row(r)[varianceField])
		if surprise := cluster.SquaredDistance(row[:len(centre)], centre)/variance + float64(len(centre))*math.Log(variance); surprise < least {
			likeliest, least = r, surprise
		}
	}
	return likeliest
}

// toldBy returns the other views along the regions' means, which is where they differ in what this view tells. It is centred, with a variance of 1.
func toldBy(regions [][]int, others matrix.Dense) matrix.Dense {
	means := matrix.New(len(regions), others.Cols)
	for r, rows := range regions {
		for _, row := range rows {
			linear.AddScaled(means.Row(r), float32(1/math.Sqrt(float64(len(rows)))), others.Row(row))
		}
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	told := m.ABt(others, means)
	linear.Normalise(told.Data)
	linear.Scale(told.Data, math.Sqrt(float64(told.Rows)))
	return told
}

// untold is a share of the variance that the view tells of. Samples with so much of it left are hardly told apart.
const untold = 0.5

// failingRegions marks those that range over all classes, and those that no gap parts from them. It marks none
// unless a gap then parts them from all others: the middle of a continuum is vague too, but has not failed.
func failingRegions(regions [][]int, points, told matrix.Dense) []bool {
	failing := make([]bool, len(regions))
	var suspects []int
	for r, rows := range regions {
		if failing[r] = rangesOverAll(told, rows); failing[r] {
			suspects = append(suspects, rows...)
		}
	}
	if suspects == nil {
		return failing
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	for range 2 {
		var joining []int
		for r, rows := range regions {
			if !failing[r] && len(rows) > 1 && cluster.MeasureGap(m, points, suspects, rows).Distinctness() < 1 {
				failing[r], joining = true, append(joining, rows...)
			}
		}
		if joining == nil && rangesOverAll(told, suspects) {
			return failing
		}
		suspects = append(suspects, joining...)
	}
	return make([]bool, len(regions))
}

// rangesOverAll says that some samples vary about as all do, about much the same mean.
func rangesOverAll(told matrix.Dense, rows []int) bool {
	// The squared mean may be this share of the variance, and what chance adds.
	const off = 0.25
	if len(rows) < 2 {
		return false
	}
	members, size := matrix.Take(told, rows), float64(len(rows))
	mean := linear.Centre(members)
	variance := linear.Dot(members.Data, members.Data) / (size - 1)
	return variance > untold && linear.Dot(mean, mean) < (off+2/size)*variance
}

// tellMuch says that some regions explain a good part of one of the other views' whitened components, beyond what chance would.
func tellMuch(regions [][]int, whitened matrix.Dense) bool {
	const much, chance = 0.4, 1.5
	all, within := slices.Concat(regions...), 0.0
	for _, rows := range regions {
		within += squaresAboutMean(whitened, rows)
	}
	explained := 1 - within/squaresAboutMean(whitened, all) - chance*float64(len(regions))/float64(len(all))
	return len(regions) > 1 && explained*float64(whitened.Cols) > much
}

// mislead says that the nearest working region tells little of a suspect, and far less than of its own samples. Otherwise the suspects are only the fringes of the classes.
func mislead(working [][]int, suspects []int, points, told matrix.Dense) bool {
	const farLess = 3
	centres, means := matrix.New(len(working), points.Cols), matrix.New(len(working), told.Cols)
	var own, members, missed float64
	for r, rows := range working {
		copy(centres.Row(r), linear.Centre(matrix.Take(points, rows)))
		copy(means.Row(r), linear.Centre(matrix.Take(told, rows)))
		own, members = own+squaresAboutMean(told, rows), members+float64(len(rows))
	}
	nearest, _ := cluster.Assign(matrix.Take(points, suspects), centres)
	for i, row := range suspects {
		missed += cluster.SquaredDistance(told.Row(row), means.Row(nearest[i])) / float64(len(suspects))
	}
	return missed > max(untold, farLess*own/members)
}

func squaresAboutMean(points matrix.Dense, rows []int) float64 {
	members := matrix.Take(points, rows)
	linear.Centre(members)
	return linear.Dot(members.Data, members.Data)
}

// mingle says that the suspects lie among the other points. Otherwise they are classes of their own, which the view does not tell apart.
func mingle(ctx context.Context, points matrix.Dense, suspects []int, threads int) (bool, error) {
	const links = 5
	nearest, err := graph.Others(ctx, points, links, threads)
	if err != nil {
		return false, err
	}
	slices.Sort(suspects)
	var among float64
	for _, row := range suspects {
		for _, other := range nearest.Rows[row] {
			if _, found := slices.BinarySearch(suspects, other); found {
				among += 1 / float64(links*len(suspects))
			}
		}
	}
	// This is halfway from chance to all.
	return among < (1+float64(len(suspects))/float64(points.Rows))/2, nil
}

func failedWidth(stored matrix.Dense, columns int) int {
	if stored.Rows == 0 || stored.Cols <= centreField || stored.Cols > centreField+columns {
		return 0
	}
	for r := range stored.Rows {
		if !(stored.Row(r)[varianceField] > 0) {
			return 0
		}
	}
	return columns
}

func clearFailed(stored matrix.Dense, row []float32) {
	if stored.Row(likeliestRegion(stored, row))[failedField] == 1 {
		clear(row)
	}
}

// Unfailed takes components that the transform has made, and returns which samples have them and were not cleared as failures.
func (t Transform) Unfailed(components matrix.Dense, present []bool) []bool {
	if len(t) == 0 || t[len(t)-1].Name != FailedAbsent {
		return present
	}
	present = slices.Clone(present)
	for i := range present {
		present[i] = present[i] && linear.Length(components.Row(i)) > 0
	}
	return present
}
