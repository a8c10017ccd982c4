package vec_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

func TestKernelsGiveTheBitsOfTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const count = 500
	locals, parents := make([]vec.Transform, count), make([]int32, count)
	for i := range locals {
		locals[i], parents[i] = randomTransform(random), random.Int32N(int32(i)+20)-10
		if i%5 == 0 {
			locals[i].Rotation = vec.Quat{3: 1} // for the signs of zeros
		}
	}
	got, twin := make([]vec.Mat4, count), make([]vec.Mat4, count)
	vec.Compose(got, locals, parents)
	vec.ComposePortable(twin, locals, parents)
	if !bytes.Equal(blob.Bytes(got), blob.Bytes(twin)) {
		t.Error("Compose differs from its portable twin")
	}
	for i, parent := range parents {
		want := locals[i].Matrix()
		if parent >= 0 && int(parent) < i {
			product := want
			product.SetProduct(&got[parent], &product)
			want = got[parent].Mul(&want)
			if !bytes.Equal(blob.Bytes(product[:]), blob.Bytes(want[:])) {
				t.Fatalf("SetProduct = %v, and Mul = %v", product, want)
			}
		}
		if got[i] != want {
			t.Fatalf("node %d is %v, want %v", i, got[i], want)
		}
	}
}
