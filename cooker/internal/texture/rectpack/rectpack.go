// Package rectpack lays rectangles out on as few and as small pages as it can.
//
// One page is filled by MaxRects with the bottom-left rule, from Jukka Jylänki's
// "A Thousand Ways to Pack the Bin". That packs a strip of a given width, and with few
// rectangles the width decides how much is wasted, so several are tried. Nothing is
// turned, since not every engine can draw a turned sprite.
package rectpack

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
)

// Step divides each side of a page, so that block formats can hold it.
const Step = 4

// MaxPages is the most that Pack makes.
const MaxPages = 1024

// ErrTooManyPages says that the rectangles need more than MaxPages.
var ErrTooManyPages = errors.New("too many pages")

// Item is a rectangle. Its ID is its place in the list that was packed.
type Item struct {
	ID int
	image.Rectangle
}

// Page is a size, and what lies within it.
type Page struct {
	Size  image.Point
	Items []Item
}

// Pack places rectangles, none of them empty, on pages of at most side by side.
// One that is larger gets a page to itself. Step must divide side.
func Pack(ctx context.Context, sizes []image.Point, side int) ([]Page, error) {
	var waiting []Item
	var pages, oversized []Page
	for id, size := range sizes {
		item := Item{id, image.Rectangle{Max: size}}
		if max(size.X, size.Y) > side {
			oversized = append(oversized, newPage([]Item{item}))
		} else {
			waiting = append(waiting, item)
		}
	}
	slices.SortFunc(waiting, tallestFirst)
	for len(waiting) > 0 && len(pages) <= MaxPages && ctx.Err() == nil {
		var page Page
		page, waiting = nextPage(waiting, side)
		page, waiting = shed(page, waiting, side)
		pages = append(pages, page)
	}
	if len(pages)+len(oversized) > MaxPages {
		return nil, ErrTooManyPages
	}
	return append(pages, oversized...), ctx.Err()
}

func tallestFirst(a, b Item) int {
	return cmp.Or(cmp.Compare(b.Dy(), a.Dy()), cmp.Compare(b.Dx(), a.Dx()), cmp.Compare(a.ID, b.ID))
}

func widestFirst(a, b Item) int { return cmp.Or(cmp.Compare(b.Dx(), a.Dx()), tallestFirst(a, b)) }

func largestFirst(a, b Item) int {
	return cmp.Or(cmp.Compare(area(b.Size()), area(a.Size())), tallestFirst(a, b))
}

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

func areaOf(items []Item) (sum int64) {
	for _, item := range items {
		sum += area(item.Size())
	}
	return sum
}

func roundUp(side int) int { return (side + Step - 1) / Step * Step }

// newPage returns the smallest page that holds items where they are.
func newPage(items []Item) Page {
	var used image.Rectangle
	for _, item := range items {
		used = used.Union(item.Rectangle)
	}
	return Page{Size: image.Pt(roundUp(used.Max.X), roundUp(used.Max.Y)), Items: items}
}

// isFull reports whether a search for a better page could gain too little.
func (p *Page) isFull() bool {
	const percent = 95
	return p.Items != nil && 100*areaOf(p.Items) >= percent*area(p.Size)
}

// nextPage packs all of the items if it can, and otherwise as many as fit.
func nextPage(items []Item, side int) (page Page, rest []Item) {
	limit := image.Pt(side, side)
	if areaOf(items) <= area(limit) {
		if page := tighten(Page{}, items, side); page.Items != nil {
			return page, nil
		}
	}
	placed, rest := fill(items, limit)
	return tighten(newPage(placed), placed, side), rest
}

// shed puts items back among those that wait, for as long as their page wastes more
// memory than one more page is worth. Only a few large shapes can fit that badly.
func shed(page Page, waiting []Item, side int) (Page, []Item) {
	const fewItems, percent, worthAPage = 64, 85, 256 * 256
	for len(page.Items) <= fewItems {
		used, whole := areaOf(page.Items), area(page.Size)
		if 100*used >= percent*whole || whole-used < worthAPage || len(page.Items) == 1 {
			break
		}
		slices.SortFunc(page.Items, func(a, b Item) int { return cmp.Or(cmp.Compare(b.Max.Y, a.Max.Y), cmp.Compare(b.Max.X, a.Max.X)) })
		lowest, others := page.Items[0], page.Items[1:]
		at, _ := slices.BinarySearchFunc(waiting, lowest, tallestFirst)
		waiting = slices.Insert(waiting, at, lowest)
		page = tighten(newPage(others), others, side)
	}
	return page, waiting
}

// tighten returns the smallest page for all of the items that it finds, or else best.
func tighten(best Page, items []Item, side int) Page {
	items = slices.Clone(items)
	// Many items pack well in any order and at any width, and each try takes longer.
	const effort, fewestTries = 1 << 15, 3
	tries := max(effort/len(items), fewestTries)
	for _, order := range []func(a, b Item) int{tallestFirst, largestFirst, widestFirst} {
		slices.SortFunc(items, order)
		for _, width := range widths(items, side) {
			if tries == 0 || best.isFull() {
				return best
			}
			tries--
			placed, rest := fill(items, image.Pt(width, side))
			if page := newPage(placed); len(rest) == 0 && (best.Items == nil || area(page.Size) < area(best.Size)) {
				best = page
			}
		}
	}
	return best
}

// widths returns those that are worth trying, starting with that of a square.
func widths(items []Item, side int) []int {
	total := areaOf(items)
	narrowest := max(slices.MinFunc(items, widestFirst).Dx(), int(total/int64(side)))
	square := int(math.Sqrt(float64(total)))
	var list []int
	for _, percent := range [...]int{104, 112, 125, 96, 88, 140, 100, 108, 118, 80, 132, 150, 72, 165, 64, 180, 200, 50, 250, 300} {
		width := min(roundUp(max(square*percent/100, narrowest)), side)
		if !slices.Contains(list, width) {
			list = append(list, width)
		}
	}
	return list
}
