package rectpack

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomSizes(seed uint64, count, longest int) []image.Point {
	random := rand.New(rand.NewPCG(seed, 0))
	sizes := make([]image.Point, count)
	for i := range sizes {
		sizes[i] = image.Pt(1+random.IntN(longest), 1+random.IntN(longest))
	}
	return sizes
}

func TestEachRectangleHasAPlaceOfItsOwn(t *testing.T) {
	for seed := range 40 {
		side, sizes := 128<<(seed%5), randomSizes(uint64(seed), 1+5*seed, 8<<(seed%8))
		pages, err := Pack(t.Context(), sizes, side)
		if err != nil {
			t.Fatal(err)
		}
		placed := make([]image.Point, len(sizes))
		for _, page := range pages {
			if page.Size.X%Step+page.Size.Y%Step != 0 || len(page.Items) > 1 && max(page.Size.X, page.Size.Y) > side {
				t.Fatalf("seed %d: a page is %v", seed, page.Size)
			}
			for i, item := range page.Items {
				placed[item.ID] = placed[item.ID].Add(item.Size())
				if !item.In(image.Rectangle{Max: page.Size}) || slices.ContainsFunc(page.Items[:i], func(other Item) bool { return other.Overlaps(item.Rectangle) }) {
					t.Fatalf("seed %d: %v overlaps another, or leaves its page", seed, item)
				}
			}
		}
		if !slices.Equal(placed, sizes) {
			t.Fatalf("seed %d: placed %v of %v", seed, placed, sizes)
		}
	}
}

func TestPagesAreFull(t *testing.T) {
	for name, sizes := range map[string][]image.Point{
		"mixed":   randomSizes(1, 300, 100),
		"equal":   slices.Repeat([]image.Point{{34, 34}}, 50),
		"crossed": {{1000, 40}, {40, 1000}},
	} {
		pages, err := Pack(t.Context(), sizes, 1024)
		if err != nil || len(pages) > 2 {
			t.Fatal(name, len(pages), err)
		}
		for _, page := range pages {
			if percent := 100 * areaOf(page.Items) / area(page.Size); percent < 85 {
				t.Errorf("%s: a page of %v is %d%% full", name, page.Size, percent)
			}
		}
	}
}

func TestTooManyPages(t *testing.T) {
	if _, err := Pack(t.Context(), slices.Repeat([]image.Point{{16, 16}}, MaxPages+1), 16); !errors.Is(err, ErrTooManyPages) {
		t.Error(err)
	}
}

func BenchmarkPack(b *testing.B) {
	sizes := randomSizes(1, 20000, 64)
	for b.Loop() {
		if _, err := Pack(b.Context(), sizes, 2048); err != nil {
			b.Fatal(err)
		}
	}
}
