package hdf5

import (
	"encoding/binary"
	"math/bits"
)

const checksumSize = 4

// lookup3 is Bob Jenkins's hashlittle with a seed of zero, which guards HDF5's metadata.
func lookup3(data []byte) uint32 {
	const blockSize = 12
	seed := 0xdeadbeef + uint32(len(data))
	state := [3]uint32{seed, seed, seed}
	if len(data) == 0 {
		return seed
	}
	for {
		var block [blockSize]byte
		data = data[copy(block[:], data):]
		for i := range state {
			state[i] += binary.LittleEndian.Uint32(block[4*i:])
		}
		if len(data) == 0 {
			break
		}
		for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
			a, b, c := &state[i%3], &state[(i+1)%3], &state[(i+2)%3]
			*a = (*a - *c) ^ bits.RotateLeft32(*c, turn)
			*c += *b
		}
	}
	for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		b, c := &state[(i+1)%3], &state[(i+2)%3]
		*c = (*c ^ *b) - bits.RotateLeft32(*b, turn)
	}
	return state[2]
}

// fletcher32 guards chunks. It sums big-endian words in ones' complement, so a
// positive multiple of 0xffff is 0xffff and not zero.
func fletcher32(data []byte) uint32 {
	fold := func(sum uint32) uint32 { return sum&0xffff + sum>>16 }
	var low, high uint32
	for i := 0; i < len(data); i += 2 {
		word := uint32(data[i]) << 8
		if i+1 < len(data) {
			word |= uint32(data[i+1])
		}
		low = fold(low + word)
		high = fold(high + low)
	}
	return high<<16 | low
}
