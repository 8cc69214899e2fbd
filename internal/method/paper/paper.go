// Package paper holds what several families of methods take from the same papers.
package paper

// The papers that two families come from.
const (
	MCMVC  = `Geng, Han and Chen, "View-labels Are Indispensable: A Multifacet Complementarity Study of Multi-view Clustering"`
	GCFAgg = `Yan et al., "GCFAgg: Global and Cross-view Feature Aggregation for Multi-view Clustering"`
)

// CaltechViews returns the views of the benchmarks Caltech-2V to Caltech-5V, which share one file.
func CaltechViews(count int) []string { return []string{"X1", "X2", "X5", "X4", "X3"}[:count] }
