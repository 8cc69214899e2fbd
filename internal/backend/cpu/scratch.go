package cpu

import (
	"slices"

	"github.com/facetclust/facet/internal/backend"
)

// block is scratch memory. No scratch value outlasts a run, so all of a device's programs share its blocks.
type block struct {
	data     []float32
	programs int
}

// placeScratch gives each scratch buffer a block, from its first use to its last, and
// returns the blocks that the program now holds.
func (d *device) placeScratch(groups []group) (placed map[*backend.Buffer]*block, held []*block, err error) {
	uses, lastUse := make([][]*backend.Buffer, len(groups)), map[*backend.Buffer]int{}
	for i, g := range groups {
		for _, m := range g.operands() {
			if b := m.Buffer; b.Memory == nil && !slices.Contains(uses[i], b) {
				uses[i], lastUse[b] = append(uses[i], b), i
			}
		}
	}
	placed = map[*backend.Buffer]*block{}
	idle, holds := slices.Clone(d.blocks), map[*block]bool{}
	for i, buffers := range uses {
		inputOf := groups[i].inPlace(func(b *backend.Buffer) bool { return lastUse[b] > i })
		for _, b := range buffers {
			if placed[b] != nil {
				continue
			}
			if input := inputOf[b]; placed[input] != nil {
				placed[b], lastUse[input] = placed[input], -1 // The block is handed over, and does not fall idle.
			} else if at := bestFit(idle, b.Size); at >= 0 {
				placed[b] = idle[at]
				idle = slices.Delete(idle, at, at+1)
			} else if placed[b], err = d.newBlock(b.Size); err != nil {
				d.release(held)
				return nil, nil, err
			}
			if !holds[placed[b]] {
				holds[placed[b]], held = true, append(held, placed[b])
				placed[b].programs++
			}
		}
		for _, b := range buffers {
			if lastUse[b] == i {
				idle = append(idle, placed[b])
			}
		}
	}
	return placed, held, nil
}

// bestFit finds the smallest block that holds size values, or returns −1. Of equals it
// takes the last, which is the likeliest to be in cache. It spares blocks that are far
// too large, since a large buffer would soon need another.
func bestFit(idle []*block, size int) int {
	best, most := -1, 4*size
	for i, b := range idle {
		if n := len(b.data); n >= size && n <= most {
			best, most = i, n
		}
	}
	return best
}

func (d *device) newBlock(size int) (*block, error) {
	data, err := d.alloc(size)
	if err != nil {
		return nil, err
	}
	b := &block{data: data}
	d.blocks = append(d.blocks, b)
	return b, nil
}

// release ends a program's hold on blocks, and frees those that no other holds.
func (d *device) release(held []*block) {
	for _, b := range held {
		if b.programs--; b.programs == 0 {
			d.free(b.data)
		}
	}
	d.blocks = slices.DeleteFunc(d.blocks, func(b *block) bool { return b.programs == 0 })
	if len(d.blocks) == 0 {
		d.multiplier.Rest()
	}
}
