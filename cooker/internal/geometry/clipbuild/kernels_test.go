package clipbuild

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/clipkernel"
	"github.com/galley/galley/internal/lane"
)

func set(v *clipkernel.Values, l int, lanes []float32) {
	for i, value := range lanes {
		v[i][l] = value
	}
}

func vec3(v *clipkernel.Values, l int) vec.Vec3 { return vec.Vec3{v[0][l], v[1][l], v[2][l]} }

func randomVector(random *rand.Rand) vec.Vec3 {
	return vec.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
}

func TestRotationKernelsAgreeWithVec(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		var in clipkernel.Spans
		var between clipkernel.Values
		l, share, by := i%lane.Count, random.Float32(), randomVector(random).Normalize().Scale(3.14*random.Float32()*random.Float32())
		from := vec.Exp(randomVector(random).Scale(9))
		to := vec.Exp(by).Mul(from)
		set(&in.From, l, from[:])
		set(&in.To, l, to[:])
		in.Share[l] = share
		around := clipkernel.Neighbours{Before: in.From, At: in.From, After: in.To}
		around.PerSecond.Fill(1)
		var out clipkernel.Velocities
		clipkernel.Spin.Run(lane.Count, &around, &out)
		if turned := clip.Velocity(out.Packed[l]).Unpack(); turned.Sub(by).Length() > by.Length()/140+1e-6 {
			t.Fatalf("a turn of %v is found to be %v", by, turned)
		}
		set(&in.To, l, []float32{-2 * to[0], -2 * to[1], -2 * to[2], -2 * to[3]})
		clipkernel.NearSlerp.Run(lane.Count, &in, &between)
		if in.Far[l] != 0 {
			clipkernel.Slerp.Run(lane.Count, &in, &between)
		}
		if want := from.Slerp(to, share); vec3(&between, l).Sub(vec.Vec3(want[:3])).Length() > 1e-6 || between[3][(l+1)%lane.Count] != 1 {
			t.Fatalf("slerp gives %v in lane %d, want %v there and the identity elsewhere", between, l, want)
		}
	}
}

func TestVelocityKeepsItsRelativePrecision(t *testing.T) {
	roundTrip := func(v vec.Vec3) vec.Vec3 {
		var in clipkernel.Neighbours
		var out clipkernel.Velocities
		set(&in.After, 0, v[:])
		in.PerSecond[0] = 1
		clipkernel.Slide.Run(1, &in, &out)
		return clip.Velocity(out.Packed[0]).Unpack()
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		v := randomVector(random).Scale(float32(math.Ldexp(1, random.IntN(40)-23)))
		size, gap := v.Max(v.Scale(-1)), roundTrip(v).Sub(v)
		gap = gap.Max(gap.Scale(-1))
		if max(gap[0], gap[1], gap[2]) > max(size[0], size[1], size[2])/255+1e-7 {
			t.Fatalf("%v comes back as %v", v, roundTrip(v))
		}
	}
	if got := roundTrip(vec.Vec3{1e30, -1e30, 0}); got != (vec.Vec3{65280, -65280, 0}) {
		t.Errorf("a huge speed comes back as %v", got)
	}
}
