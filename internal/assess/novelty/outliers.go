package novelty

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// A training sample is never unlike all of the training data, however far it lies from the others.
// So a Detector recognises those that would score as unusual, and a model repeats its fit's confidence.

// checkedRows bounds the training samples that are looked at for that.
const checkedRows = 20000

func (d *Detector) noteOutliers(ctx context.Context, t Training) error {
	random := linear.NewRandom(t.Seed)
	checked := t.only(matrix.Sample(random.Perm(len(t.Clusters)), checkedRows, random))
	verdict, err := d.Judge(ctx, checked, t.Seed, t.Threads)
	for i, novelty := range verdict.Novelty {
		if novelty > Unusual {
			d.outliers = append(d.outliers, d.fingerprint(checked, i))
		}
	}
	slices.Sort(d.outliers)
	return err
}

func (d *Detector) isOutlier(s Samples, i int) bool {
	if len(d.outliers) == 0 {
		return false
	}
	_, found := slices.BinarySearch(d.outliers, d.fingerprint(s, i))
	return found
}

func (d *Detector) fingerprint(s Samples, i int) uint64 {
	hash := fnv.New64a()
	for v, raw := range s.Raw {
		if d.views[v] != nil && raw.Present[i] {
			var row matrix.Entries
			row.Read(raw.Values, i)
			// A hash never fails, and both types have a fixed size.
			_, _ = binary.Write(hash, binary.LittleEndian, row.Columns), binary.Write(hash, binary.LittleEndian, row.Values)
		}
	}
	return hash.Sum64()
}
