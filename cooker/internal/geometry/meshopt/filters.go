package meshopt

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// findFilter returns what undoes the view's filter in place, or nil if it has none.
func findFilter(view View) (func(data []byte), error) {
	filter, stride := view.Filter, view.Stride
	switch {
	case filter == "" || filter == "NONE":
		return nil, nil
	case view.Mode != "ATTRIBUTES":
	case filter == "OCTAHEDRAL" && stride == 4:
		return eachElement(octahedral[int8]), nil
	case filter == "OCTAHEDRAL" && stride == 8:
		return eachElement(octahedral[int16]), nil
	case filter == "QUATERNION" && stride == 8:
		return eachElement(quaternion), nil
	case filter == "EXPONENTIAL":
		return eachElement(exponential), nil
	case filter == "COLOR" && stride == 4:
		return eachElement(color[uint8, int8]), nil
	case filter == "COLOR" && stride == 8:
		return eachElement(color[uint16, int16]), nil
	}
	return nil, fmt.Errorf("there is no filter %q for mode %s with byteStride %d", filter, view.Mode, stride)
}

func eachElement[T blob.Plain](filter func(T) T) func([]byte) {
	return func(data []byte) {
		elements := blob.Cast[T](data)
		for i, element := range elements {
			elements[i] = filter(element)
		}
	}
}

// normalized rounds x, from -1 to 1, to a signed integer that spans that range.
func normalized[T int8 | int16](x float32) T {
	one := float32(math.MaxInt8)
	if wide := int16(math.MaxInt16); int16(T(wide)) == wide {
		one = math.MaxInt16
	}
	return T(math.Round(float64(min(max(x, -1), 1) * one)))
}

func octahedral[T int8 | int16](in [4]T) [4]T {
	one := float32(max(in[2], 1))
	x, y := float32(in[0])/one, float32(in[1])/one
	z := 1 - max(x, -x) - max(y, -y)
	fold := min(z, 0)
	toZero := func(v float32) float32 {
		if v < 0 {
			return v - fold
		}
		return v + fold
	}
	unit := vec.Vec3{toZero(x), toZero(y), z}.Normalize()
	return [4]T{normalized[T](unit[0]), normalized[T](unit[1]), normalized[T](unit[2]), in[3]}
}

func quaternion(in [4]int16) [4]int16 {
	small := vec.Vec3{float32(in[0]), float32(in[1]), float32(in[2])}.Scale(math.Sqrt2 / 2 / float32(in[3]|3))
	largest := vec.Sqrt(max(0, 1-small.Dot(small)))
	var out [4]int16
	for i, component := range [4]float32{largest, small[0], small[1], small[2]} {
		out[(int(in[3]&3)+i)%4] = normalized[int16](component)
	}
	return out
}

func exponential(in int32) int32 {
	power := math.Float64frombits(uint64(1023+in>>24) << 52)
	value := min(max(float64(in<<8>>8)*power, -math.MaxFloat32), math.MaxFloat32)
	return int32(math.Float32bits(float32(value)))
}

// color turns YCoCg into RGB. The highest bit of alpha marks the precision.
func color[U uint8 | uint16, S int8 | int16](in [4]U) [4]U {
	one := int64(1)<<max(bits.Len(uint(in[3])), 1) - 1
	luma, orange, green := int64(in[0]), int64(S(in[1])), int64(S(in[2]))
	alpha := int64(in[3]) & (one >> 1)
	var out [4]U
	for i, value := range [4]int64{luma + orange - green, luma + green, luma - orange - green, alpha<<1 | alpha&1} {
		out[i] = U((min(max(value, 0), one)*int64(^U(0)) + one/2) / one)
	}
	return out
}
