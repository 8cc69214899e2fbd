package cluster

import "testing"

func BenchmarkKMeans(b *testing.B) {
	points := blobs(100_000, 128, 0.3, 0, 1)
	for b.Loop() {
		if _, err := KMeans(b.Context(), points, 100, KMeansOptions{Threads: 2}); err != nil {
			b.Fatal(err)
		}
	}
}
