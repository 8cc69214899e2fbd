package baseline

import (
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
)

// KMeans is k-means on the balanced views.
var KMeans method.Method = kmeans{}

type kmeans struct{ joining }

func (kmeans) Info() method.Info {
	return method.Info{
		Name:     "kmeans",
		Summary:  "k-means on the balanced views, side by side",
		Source:   "Arthur and Vassilvitskii, k-means++: The Advantages of Careful Seeding",
		MinViews: 1, MissingViews: true, Scaling: prepare.None, Partition: partition.KMeans,
	}
}

func (kmeans) Settings(string, bool) any { return new(defaults) }
