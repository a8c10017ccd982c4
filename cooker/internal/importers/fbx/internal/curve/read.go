package curve

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/formats/vec"
)

// Reader reads curves. Those of a baked take differ only in their values, so each
// shares any other array that it has in common with the one before.
type Reader struct {
	TicksPerSecond int64

	times          shared[int64]
	flags, runEnds shared[int32]
	numbers        shared[float32]
}

// shared is the last array of one name, as it was stored and as it was read.
type shared[T record.Number] struct {
	stored record.Values
	array  []T
}

func (s *shared[T]) read(r record.Record, decode func(record.Record) []T) []T {
	if stored := r.Values(); !bytes.Equal(stored, s.stored) {
		s.stored, s.array = stored, decode(r)
	}
	return s.array
}

// Read returns a curve, which may have no keys.
func (r *Reader) Read(keys record.Record) (Curve, error) {
	c := Curve{ticksPerSecond: float64(r.TicksPerSecond)}
	for child := range keys.Children() {
		switch string(child.Name()) {
		case "KeyTime":
			c.Times = r.times.read(child, record.Array)
		case "KeyValueFloat":
			c.values = record.Array[float32](child)
		case "KeyAttrFlags":
			c.flags = r.flags.read(child, record.Array)
		case "KeyAttrRefCount":
			c.runEnds = r.runEnds.read(child, readRunEnds)
		case "KeyAttrDataFloat":
			c.numbers = r.numbers.read(child, readNumbers)
		case "Pre-Extrapolation":
			c.before = readExtension(child)
		case "Post-Extrapolation":
			c.after = readExtension(child)
		}
	}
	c.runEnds = c.runEnds[:min(len(c.runEnds), len(c.flags), len(c.numbers)/4)]
	switch {
	case len(c.Times) != len(c.values):
		return c, errors.New("a curve's times and values differ in number")
	case !vec.Finite(c.values...):
		return c, errors.New("a key's value is NaN or infinite")
	case len(c.Times) > 0 && (!slices.IsSorted(c.Times) || c.Times[0] < -MaxTicks || c.Times[len(c.Times)-1] > MaxTicks):
		return c, errors.New("a curve's times are out of order or out of range")
	}
	return c, nil
}

// readRunEnds sums the lengths of the runs.
func readRunEnds(r record.Record) []int32 {
	ends := record.Array[int32](r)
	var end int64
	for i, count := range ends {
		end += int64(max(count, 0))
		ends[i] = int32(min(end, math.MaxInt32))
	}
	return ends
}

// readNumbers takes integers for the bits of floats, as text files write them.
func readNumbers(r record.Record) []float32 {
	if !r.HoldsWholeNumbers() {
		return record.Array[float32](r)
	}
	bits := record.Array[int32](r)
	numbers := make([]float32, len(bits))
	for i := range bits {
		numbers[i] = math.Float32frombits(uint32(bits[i]))
	}
	return numbers
}
