package tsne

const (
	leafSize = 24
	// A cell's points act as one if its side is within theta times its distance, or within
	// smooth, over which the force is nearly linear at any distance.
	theta  = 0.6
	smooth = 0.4
)

// body is a point of the map, with its number.
type body struct {
	Point
	index int32
}

// cell is a box around some bodies.
type cell struct {
	centre, low, high Point
	sideSquared       float32
	// The cell has the bodies from first up to end. next is the first cell that is not within it.
	first, end, next int32
}

// tree halves the plane again and again, across the longer side. Its cells lie in depth-first order.
type tree struct {
	// bodies keep their order between builds, so that the next has few to move.
	bodies []body
	cells  []cell
	leaves []int32
}

func newTree(size int) tree {
	t := tree{bodies: make([]body, size)}
	for i := range t.bodies {
		t.bodies[i].index = int32(i)
	}
	return t
}

func (t *tree) build(places []Point) {
	for i, b := range t.bodies {
		t.bodies[i].Point = places[b.index]
	}
	t.cells, t.leaves = t.cells[:0], t.leaves[:0]
	t.add(0, int32(len(t.bodies)))
}

func (t *tree) bodiesOf(cell int32) []body { return t.bodies[t.cells[cell].first:t.cells[cell].end] }

func (t *tree) add(first, end int32) {
	number, bodies := int32(len(t.cells)), t.bodies[first:end]
	c := enclose(bodies)
	c.first, c.end = first, end
	t.cells = append(t.cells, c)
	if len(bodies) <= leafSize {
		t.leaves = append(t.leaves, number)
	} else {
		middle := first + c.divide(bodies)
		t.add(first, middle)
		t.add(middle, end)
	}
	t.cells[number].next = int32(len(t.cells))
}

func enclose(bodies []body) cell {
	low, high := bodies[0].Point, bodies[0].Point
	var sum Point
	// Comparisons are much faster here than min and max, which must mind NaN.
	for _, b := range bodies {
		sum = Point{sum.X + b.X, sum.Y + b.Y}
		if b.X < low.X {
			low.X = b.X
		} else if b.X > high.X {
			high.X = b.X
		}
		if b.Y < low.Y {
			low.Y = b.Y
		} else if b.Y > high.Y {
			high.Y = b.Y
		}
	}
	mass, side := float32(len(bodies)), max(high.X-low.X, high.Y-low.Y)
	return cell{centre: Point{sum.X / mass, sum.Y / mass}, low: low, high: high, sideSquared: side * side}
}

// divide moves the bodies of the cell's lower half to the front, and returns their number.
func (c *cell) divide(bodies []body) int32 {
	wide, middle := c.high.X-c.low.X > c.high.Y-c.low.Y, Point{(c.low.X + c.high.X) / 2, (c.low.Y + c.high.Y) / 2}
	count := 0
	for i, b := range bodies {
		if (wide && b.X < middle.X) || (!wide && b.Y < middle.Y) {
			bodies[i], bodies[count] = bodies[count], b
			count++
		}
	}
	if count == 0 { // The bodies coincide.
		count = len(bodies) / 2
	}
	return int32(count)
}

// gather finds what repels the bodies of a leaf: far cells whole, and near bodies one
// by one. Sharing one walk of the tree among a leaf's bodies is Barnes' (1990).
func (t *tree) gather(found *sources, leaf int32) {
	found.count = 0
	low, high := t.cells[leaf].low, t.cells[leaf].high
	for number := int32(0); int(number) < len(t.cells); {
		c := &t.cells[number]
		dx, dy := gap(c.centre.X, low.X, high.X), gap(c.centre.Y, low.Y, high.Y)
		if c.sideSquared <= theta*theta*(dx*dx+dy*dy)+smooth*smooth {
			found.add(c.centre, float32(c.end-c.first))
			number = c.next
			continue
		}
		if c.next == number+1 {
			for _, b := range t.bodiesOf(number) {
				found.add(b.Point, 1)
			}
		}
		number++
	}
	found.pad()
}

// gap is the distance from x to an interval.
func gap(x, low, high float32) float32 {
	switch {
	case x < low:
		return low - x
	case x > high:
		return x - high
	}
	return 0
}
