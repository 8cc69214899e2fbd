package auto

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
)

// pool divides the landmarks in several ways at any k, and picks one. It is not safe for concurrent use.
type pool struct {
	// generators each search a sum of some of the landmarks' graphs. The first has them all.
	generators []*partition.CommunitySearch
	islands    []int
	// A member is judged by direct, which no training went into. Its borders are settled by all embeddings.
	direct, all partition.Discriminant
	// plain runs k-means in the leading columns of the plain embedding.
	plain   cluster.Refiner
	threads int
}

// member is one of the pool's divisions.
type member struct {
	clusters []int
	// merit is what its clusters explain of the landmarks, times the share of the first generator's links that they keep, beyond
	// chance. Alone, the first would cut through a dense cloud, and the second would split off a few samples that lie together.
	merit float64
}

// sums lists the graphs that each generator adds up. Many links hold a large cluster together, and few show finer borders.
func (l *landmarks) sums(whole bool) [][]graph.Graph {
	many, few := linksAmong(l.count()), l.fewLinks()
	plain := graph.Shared(l.plain.nearest.First(many))
	sums := [][]graph.Graph{{plain, l.viewsGraph(many)}}
	if l.learned.blurred.Rows > 0 {
		learned := graph.Shared(l.learned.nearest.First(many))
		sums = [][]graph.Graph{append(sums[0], learned), {learned}}
	}
	if !whole {
		return sums[:1]
	}
	fine := graph.Shared(l.plain.nearest.First(few))
	return append(sums, []graph.Graph{plain}, []graph.Graph{fine}, []graph.Graph{fine, l.viewsGraph(few)})
}

// viewsGraph adds up the neighbours in each view on its own.
func (l *landmarks) viewsGraph(links int) graph.Graph {
	sum := make(graph.Graph, l.count())
	for i, nearest := range l.inViews {
		for from, others := range nearest.First(links).Rows {
			for _, to := range others {
				sum.Link(from, to, float32(l.shares[i]))
			}
		}
	}
	return sum
}

// newPool has all generators, or only the first.
func (l *landmarks) newPool(ctx context.Context, whole bool) (*pool, error) {
	p := &pool{threads: l.job.Threads}
	var sums [][]graph.Graph
	direct, team := []matrix.Dense{l.plain.blurred, l.even}, linear.NewTeam(p.threads)
	err := team.All(ctx,
		func(*linear.Multiplier) (err error) {
			p.islands, err = partition.Islands(ctx, l.plain.blurred.Left(gapColumns), l.plain.nearest, l.job.Seed, 1)
			return err
		},
		func(*linear.Multiplier) (err error) {
			sums = l.sums(whole)
			p.plain, err = cluster.NewRefiner(l.plain.blurred.Left(gapColumns))
			return err
		},
		func(m *linear.Multiplier) (err error) {
			p.direct, err = partition.NewDiscriminant(ctx, m, direct, l.job.Seed)
			return err
		},
		func(m *linear.Multiplier) (err error) {
			if l.learned.blurred.Rows > 0 {
				p.all, err = partition.NewDiscriminant(ctx, m, append(direct, l.learned.blurred), l.job.Seed)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	if l.learned.blurred.Rows == 0 {
		p.all = p.direct
	}
	// A small cluster has too few members to fill its lists of neighbours, so without the cut a graph would overlook it however far it lies.
	p.generators = make([]*partition.CommunitySearch, len(sums))
	err = team.Each(ctx, len(sums), func(_ *linear.Multiplier, i int) {
		p.generators[i] = partition.NewCommunitySearch(graph.Union(sums[i]...).Within(p.islands), l.job.Seed+uint64(i)).Among(l.plain.blurred)
	})
	return p, err
}

// divide returns a level without a score at each k.
func (p *pool) divide(ctx context.Context, ks []int) ([]level, error) {
	members, err := p.members(ctx, ks)
	if err != nil {
		return nil, err
	}
	levels := make([]level, len(ks))
	return levels, linear.NewTeam(p.threads).Try(ctx, len(ks), func(m *linear.Multiplier, i int) (err error) {
		levels[i], err = p.pick(ctx, m, members[i])
		return err
	})
}

// members returns two of each generator at each of some rising k: its communities joined by their links, and by the discriminant.
func (p *pool) members(ctx context.Context, ks []int) ([][]member, error) {
	team, each := linear.NewTeam(p.threads), 2*len(p.generators)
	members := make([]member, len(ks)*each)
	err := team.Try(ctx, len(p.generators), func(m *linear.Multiplier, g int) error {
		for from := 0; from < len(ks); {
			fine, err := p.generators[g].AtLeast(ctx, ks[from])
			if err != nil {
				return err
			}
			to, _ := slices.BinarySearch(ks, fine.Count+1)
			joined, err := p.direct.Join(ctx, m, fine.Of, ks[from:to])
			if err != nil {
				return err
			}
			for _, clusters := range joined {
				byLinks, err := p.generators[g].Exactly(ctx, ks[from])
				if err != nil {
					return err
				}
				members[from*each+2*g].clusters, members[from*each+2*g+1].clusters = byLinks.Of, clusters
				from++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(members, each)), team.Try(ctx, len(members), func(m *linear.Multiplier, i int) (err error) {
		members[i], err = p.settle(m, members[i].clusters)
		return err
	})
}

func (p *pool) settle(m *linear.Multiplier, clusters []int) (member, error) {
	clusters, err := p.all.Settle(m, p.generators[0].Graph(), clusters)
	if err != nil {
		return member{}, err
	}
	explained, err := p.direct.Explained(m, clusters)
	return member{clusters, explained * p.generators[0].Graph().Cohesion(clusters).Total().Kappa()}, err
}

// pick chooses among the members at one k, and what a mixture and k-means make of the best of them. Those two ignore
// the graphs, whose borders follow the noise where classes overlap.
func (p *pool) pick(ctx context.Context, m *linear.Multiplier, members []member) (level, error) {
	// The discriminant sees only straight borders, and so would cut across two islands that curl around each other.
	crosses := func(v member) bool { return partition.Crosses(v.clusters, p.islands) }
	if nested := slices.DeleteFunc(slices.Clone(members), crosses); len(nested) > 0 {
		members = nested
	}
	best, candidates := worthiest(members).clusters, slices.Clip(members)
	relaxed, err := p.direct.Relax(m, best)
	if err != nil {
		return level{}, err
	}
	for _, clusters := range [][]int{relaxed, p.plain.Refine(ctx, m, best)} {
		rival, err := p.settle(m, clusters)
		if err != nil {
			return level{}, err
		}
		if !crosses(rival) {
			candidates = append(candidates, rival)
		}
	}
	v := level{clusters: representative(candidates).clusters}
	v.K = slices.Max(v.clusters) + 1
	v.agreements = make([]float64, v.K)
	for _, other := range members {
		floats.AddScaled(v.agreements, 1/float64(len(members)), cluster.Jaccards(cluster.Overlaps(v.clusters, other.clusters)))
	}
	return v, nil
}

func worthiest(members []member) member {
	return slices.MaxFunc(members, func(a, b member) int { return cmp.Compare(a.merit, b.merit) })
}

// representative returns the member that agrees most with those of the highest merit. Merits within a few percent
// of each other differ by chance, so among such members the commonest answer is safer than the highest.
func representative(members []member) member {
	// A member counts half if its merit is 2% under the highest.
	const sharpness = 35
	top := worthiest(members)
	if top.merit <= 0 {
		return top
	}
	weight := func(i int) float64 { return math.Pow(max(members[i].merit, 0)/top.merit, sharpness) }
	support := make([]float64, len(members))
	for i := range members {
		support[i] += weight(i)
		for j := range i {
			agreement := cluster.AdjustedRand(cluster.Overlaps(members[i].clusters, members[j].clusters))
			support[i] += agreement * weight(j)
			support[j] += agreement * weight(i)
		}
	}
	return members[floats.MaxIdx(support)]
}
