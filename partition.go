package facet

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

// ownPartition leaves the partition to the method.
const ownPartition = "auto"

// Partitions lists the values of Config.Partition, besides "auto".
func Partitions() []string { return partition.Names() }

// partitioner returns what divides the method's embedding, or nil if its network assigns the clusters.
func (c Config) partitioner(info method.Info) (*partition.Partitioner, error) {
	option, resolution := fault.Field("Config.Partition"), fault.Field("Config.Resolution")
	p := partition.Find(c.Partition)
	switch {
	case p == nil && cmp.Or(c.Partition, ownPartition) != ownPartition:
		return nil, fault.Usage.Errorf("unknown partition %q: use one of %s, %s", c.Partition, ownPartition, strings.Join(Partitions(), ", "))
	case c.Resolution == 0:
		return cmp.Or(p, info.Partition), nil
	case !(c.Resolution > 0) || math.IsInf(c.Resolution, 1):
		return nil, fault.Usage.Errorf("%v must be a number above 0, not %v", resolution, c.Resolution)
	case c.K != 0 || c.MinK != 0 || c.MaxK != 0:
		return nil, fault.Usage.Errorf("%v and %v both decide the number of clusters: give one or the other", fault.Field("Config.K"), resolution)
	case p != nil && !p.TakesResolution():
		return nil, fault.Usage.Errorf("the partition %s has no resolution: leave %v out, or use %v", p.Name, resolution, option.Is(partition.Leiden.Name))
	case info.NeedsK():
		return nil, fault.Usage.Errorf("%s needs the number of clusters before it trains: give %v in place of %v", info.Name, fault.Field("Config.K"), resolution)
	}
	return cmp.Or(p, partition.Leiden), nil
}

// leavesPartitionTo says whether a method is a Decider whose own clusters are wanted.
func (c Config) leavesPartitionTo(m method.Method) bool {
	_, decides := m.(method.Decider)
	return decides && cmp.Or(c.Partition, ownPartition) == ownPartition && c.Resolution == 0
}

// decide lets a Decider settle on its embedding. Unless the config names a partition, that also sets the model's rule and k.
func (m *Model) decide(ctx context.Context, job method.Job, config Config) (method.Decision, error) {
	decider, ok := m.method.(method.Decider)
	if !ok {
		return method.Decision{}, nil
	}
	decision, err := decider.Decide(ctx, job, m.state, method.Goal{K: config.K, Least: config.MinK, Most: config.MaxK})
	if err != nil {
		return method.Decision{}, err
	}
	if m.state = decision.State; config.leavesPartitionTo(m.method) {
		m.partitioner, m.rule, m.k = decision.Partitioner, decision.Rule, decision.Rule.K()
	}
	return decision, nil
}

// partition divides the embedding, unless the method has done so, and places its samples.
// It sets the model's rule, and under a resolution its k.
func (m *Model) partition(ctx context.Context, job method.Job, embedded method.Prediction, resolution float64) (_ method.Prediction, err error) {
	if m.partitioner == nil {
		return embedded, nil
	}
	if m.rule == nil {
		if m.rule, err = job.Partition(ctx, m.partitioner, embedded.Embedding, partition.Goal{K: m.k, Resolution: resolution}); err != nil {
			return method.Prediction{}, err
		}
	}
	if m.k = m.rule.K(); m.k < 2 {
		return method.Prediction{}, fault.Input.Errorf("%v puts all samples in one cluster: raise it, or give %v in its place",
			fault.Field("Config.Resolution").Is(fmt.Sprint(resolution)), fault.Field("Config.K"))
	}
	place, err := method.NewPlacer(ctx, m.method.Info(), m.rule, job.Threads)
	if err != nil {
		return method.Prediction{}, err
	}
	return place(ctx, embedded)
}
