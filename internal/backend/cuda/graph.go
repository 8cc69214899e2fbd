//go:build cuda && linux

package cuda

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/facetclust/facet/internal/backend"
)

// program is a CUDA graph. A step is hundreds of kernels of a few microseconds, so
// launching them one by one would take longer than running them.
type program struct {
	*device
	executable handle
	scratch    *backend.Buffer
}

func (p *program) Run() error {
	return p.do(func() error { return cu.GraphLaunch(p.executable, p.stream).to("run a step") })
}

func (p *program) Free() {
	if p.programs[p] {
		delete(p.programs, p)
		p.release(func() error { return cu.GraphExecDestroy(p.executable).to("free a graph") })
		p.device.Free(p.scratch)
	}
}

func (d *device) Compile(ops []backend.Op) (backend.Program, error) {
	ops = d.lower(ops)
	offsets, size := placeScratch(ops)
	scratch, err := d.Alloc(size)
	if err != nil {
		return nil, err
	}
	p := &program{device: d, scratch: scratch}
	l := launcher{device: d, scratch: scratch.Memory.(address), offsets: offsets}
	err = d.do(
		func() error { return cu.StreamBeginCapture(d.stream, captureRelaxed).to("record a step") },
		func() error {
			// The capture must end even if a launch fails.
			var graph handle
			err := cmp.Or(l.record(ops), cu.StreamEndCapture(d.stream, &graph).to("record a step"))
			if err == nil {
				err = cu.GraphInstantiateWithFlags(&p.executable, graph, 0).to("prepare a step")
			}
			if graph != 0 {
				err = cmp.Or(err, cu.GraphDestroy(graph).to("free a graph"))
			}
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	d.programs[p] = true
	return p, nil
}

// placeScratch lays the scratch buffers end to end. Were two to take turns in the
// same memory, their operations could not run at once.
func placeScratch(ops []backend.Op) (offsets map[*backend.Buffer]int, size int) {
	const alignment = 64
	offsets = map[*backend.Buffer]int{}
	for _, op := range ops {
		for _, m := range slices.Concat(op.Operands()) {
			if _, placed := offsets[m.Buffer]; !placed && m.Buffer != nil && m.Buffer.Memory == nil {
				offsets[m.Buffer] = size
				size += ceilDiv(m.Buffer.Size, alignment) * alignment
			}
		}
	}
	return offsets, size
}

// record launches operations into the capture. Each waits only for those that its
// operands need, so the views' networks and the updates run side by side.
func (l launcher) record(ops []backend.Op) error {
	nodes, awaited := make([][]handle, len(ops)), make([]bool, len(ops))
	for i, earlier := range dependencies(ops) {
		var after []handle
		for _, j := range earlier {
			after, awaited[j] = append(after, nodes[j]...), true
		}
		var status int32
		var last *handle
		var count uint64
		err := inOrder(
			func() error { return l.follow(after) },
			func() error { return l.launch(ops[i]) },
			func() error {
				return cu.StreamGetCaptureInfo(l.stream, &status, nil, nil, &last, &count).to("order a step")
			},
		)
		if err != nil {
			return err
		}
		nodes[i] = slices.Clone(unsafe.Slice(last, count))
	}
	// A capture ends only when the stream waits for every branch.
	var ends []handle
	for i := range ops {
		if !awaited[i] {
			ends = append(ends, nodes[i]...)
		}
	}
	return l.follow(ends)
}

// follow makes the next launch wait for these nodes of the graph, and for no others.
func (l launcher) follow(nodes []handle) error {
	return cu.StreamUpdateCaptureDependencies(l.stream, unsafe.SliceData(nodes), uint64(len(nodes)), setDependencies).to("order a step")
}

// dependencies lists, for each operation, the earlier ones that it must wait for:
// the last writer of each operand, and the readers of what it overwrites.
func dependencies(ops []backend.Op) [][]int {
	waits := make([][]int, len(ops))
	writer, readers := map[*backend.Buffer]int{}, map[*backend.Buffer][]int{}
	for i, op := range ops {
		written, read := op.Operands()
		for _, m := range slices.Concat(written, read) {
			if j, ok := writer[m.Buffer]; ok {
				waits[i] = append(waits[i], j)
			}
		}
		for _, m := range written {
			waits[i] = append(waits[i], readers[m.Buffer]...)
			writer[m.Buffer], readers[m.Buffer] = i, nil
		}
		for _, m := range read {
			readers[m.Buffer] = append(readers[m.Buffer], i)
		}
		slices.Sort(waits[i])
		waits[i] = slices.Compact(waits[i])
	}
	return waits
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
