package draco

import "math"

// The schemes of prediction.
const (
	fromLast           = 0
	fromParallelogram  = 1
	fromParallelograms = 4
	fromTriangleShape  = 5
	fromFaceNormals    = 6
	unpredicted        = 0xfe
)

// The transforms, which say how a correction is added to a prediction.
const (
	wrapTransform       = 1
	octahedronTransform = 3
)

// readPredicted reads a channel's corrections, and turns each into a number where it lies.
func (d *decoder) readPredicted(c *channel) error {
	scheme := d.byte()
	if scheme != unpredicted {
		wanted := byte(wrapTransform)
		if c.coder == normalCoder {
			wanted = octahedronTransform
		}
		if transform := d.byte(); transform != wanted {
			return unknown("transform", transform)
		}
	}
	if err := d.readCorrections(c.numbers[c.width:], c.width); err != nil {
		return err
	}
	switch {
	case scheme == unpredicted:
		for i, number := range c.numbers {
			c.numbers[i] = unzigzag(number)
		}
		return nil
	case scheme == fromLast && c.coder == normalCoder:
		return d.predictNormalsFromLast(c)
	case scheme == fromLast:
		return d.predictFromLast(c)
	case c.walk == nil:
		return damaged("it is predicted from a surface, and there is none")
	case scheme == fromFaceNormals && c.coder == normalCoder:
		return d.predictFromFaceNormals(c)
	case scheme == fromParallelogram && c.coder != normalCoder:
		return d.predictFromParallelogram(c)
	case scheme == fromParallelograms && c.coder != normalCoder:
		return d.predictFromParallelograms(c)
	case scheme == fromTriangleShape && c.coder != normalCoder && c.width == 2:
		return d.predictFromTriangleShape(c)
	}
	return unknown("prediction scheme", scheme)
}

func (r *reader) readCorrections(corrections []int32, width int) error {
	if isCoded := r.byte() != 0; isCoded {
		return r.readSymbols(corrections, width)
	}
	size := int(r.byte())
	if size > 4 {
		return damaged("a number has more than 32 bits")
	}
	r.readPlain(corrections, size)
	return nil
}

// wrap is the range of a channel's numbers. A correction may go out at one end
// and come in at the other.
type wrap struct{ least, most int32 }

func (r *reader) readWrap() (wrap, error) {
	w := wrap{least: int32(r.uint32()), most: int32(r.uint32())}
	if w.least > w.most || int64(w.most)-int64(w.least) >= math.MaxInt32 {
		return w, damaged("its range is not valid")
	}
	return w, nil
}

func (w wrap) correct(prediction, correction int32) int32 {
	number := min(max(prediction, w.least), w.most) + unzigzag(correction)
	switch {
	case number > w.most:
		return number - (w.most - w.least + 1)
	case number < w.least:
		return number + (w.most - w.least + 1)
	}
	return number
}

func (r *reader) predictFromLast(c *channel) error {
	limits, err := r.readWrap()
	numbers := c.numbers[c.width:]
	for i, correction := range numbers {
		numbers[i] = limits.correct(c.numbers[i], correction)
	}
	return err
}

// parallelogram is the entries of a triangle, which predict the vertex across
// its base: Touma and Gotsman, "Triangle mesh compression", 1998.
type parallelogram struct{ left, right, far int32 }

// across returns the triangle that faces a corner, and whether all of it comes before an entry.
func (w *walk) across(c corner, entry int32) (parallelogram, bool) {
	p := parallelogram{w.entryAt(c.previous()), w.entryAt(c.next()), w.entryAt(w.opposite[c])}
	return p, max(p.left, p.right, p.far) < entry
}

// firstParallelograms has one for each entry. Where the walk gives none it is
// the last entry three times over, which predicts that entry.
func (w *walk) firstParallelograms() []parallelogram {
	if w.parallelograms == nil {
		w.parallelograms = make([]parallelogram, len(w.corners)-1)
		for last, c := range w.corners[1:] {
			p, known := w.across(c, int32(last+1))
			if !known {
				p = parallelogram{int32(last), int32(last), int32(last)}
			}
			w.parallelograms[last] = p
		}
	}
	return w.parallelograms
}

func (r *reader) predictFromParallelogram(c *channel) error {
	limits, err := r.readWrap()
	numbers, width := c.numbers, c.width
	at := width
	for _, p := range c.walk.firstParallelograms() {
		left, right, far := int(p.left)*width, int(p.right)*width, int(p.far)*width
		for k := range width {
			numbers[at] = limits.correct(numbers[left+k]+numbers[right+k]-numbers[far+k], numbers[at])
			at++
		}
	}
	return err
}

const maxParallelograms = 4

// around appends the first known parallelograms about an entry's vertex. It
// turns left, and from a border goes on to the right of where it began.
func (w *walk) around(entry int32, found []parallelogram) []parallelogram {
	start := w.corners[entry]
	for c, leftwards := start, true; !c.outside() && len(found) < maxParallelograms; {
		if p, known := w.across(c, entry); known {
			found = append(found, p)
		}
		if !leftwards {
			c = w.right(c)
			continue
		}
		c = w.left(c)
		if c == start {
			break
		}
		if c.outside() {
			leftwards = false
			c = w.right(start)
		}
	}
	return found
}

// predictFromParallelograms takes the mean of those that the encoder did not
// flag as lying over a crease. Each number of parallelograms has its own flags.
func (r *reader) predictFromParallelograms(c *channel) error {
	var creases [maxParallelograms + 1]flags
	var left [maxParallelograms + 1]int
	for count := 1; count <= maxParallelograms; count++ {
		left[count] = r.count()
		if left[count] > 0 {
			creases[count] = r.flags()
		}
	}
	limits, err := r.readWrap()
	var room [maxParallelograms]parallelogram
	for entry := int32(1); int(entry) < len(c.walk.corners); entry++ {
		found := c.walk.around(entry, room[:0])
		left[len(found)] -= len(found)
		if left[len(found)] < 0 {
			return damaged("it has too few flags for creases")
		}
		used := room[:0]
		for _, p := range found {
			if !creases[len(found)].next() {
				used = append(used, p)
			}
		}
		if len(used) == 0 {
			used = append(used, parallelogram{entry - 1, entry - 1, entry - 1})
		}
		numbers := c.at(entry)
		for k, correction := range numbers {
			var sum int32
			for _, p := range used {
				sum += c.numbers[int(p.left)*c.width+k] + c.numbers[int(p.right)*c.width+k] - c.numbers[int(p.far)*c.width+k]
			}
			numbers[k] = limits.correct(sum/int32(len(used)), correction)
		}
	}
	return err
}
