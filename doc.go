// Package facet clusters samples that are described in several ways at once,
// such as by two image descriptors or by three omics layers. Each description
// is a view, and a sample may lack some of them.
//
// [Fit] trains a [Model] on a [dataset.Data] and clusters its samples. With
// the zero [Config], it uses the method "auto" and chooses the number of clusters.
// [Model.Predict] places new samples in the same clusters, and [Model.Save] and
// [Load] keep a model between runs. [Methods] lists the methods.
//
// The package never prints or exits. Known labels never affect a result: score
// one against them with package metrics.
package facet
