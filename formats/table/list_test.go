package table_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/formats/table"
)

// listSample is a patch with all that the optional sections can say.
func listSample() []byte {
	builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "speed", Type: table.Decimal}, {Name: "eats", List: true, New: true}}, 2)
	builder.SetKeyTable(2, 0)
	for row, key := range []string{"knight", "archer"} {
		builder.Set(row, 0, table.Cell{Filled: true, Text: key})
		builder.Set(row, 2, table.Cell{Filled: true, Text: `archer "a b"`})
		builder.Replace(row, 2, "knight archer")
		builder.Replace(row, 1, "")
	}
	data, _ := builder.Encode()
	return data
}

// listTable has one list, which as a patch replaces base.
func listTable(base, items []string) table.Linked {
	builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "v", List: true}}, 1)
	builder.Set(0, 0, table.Cell{Filled: true, Text: "k"})
	builder.Set(0, 1, table.Cell{Filled: len(items) > 0, Text: table.JoinItems(items)})
	if len(base) > 0 {
		builder.Replace(0, 1, table.JoinItems(base))
	}
	data, _ := builder.Encode()
	view, _ := table.Open(data)
	return table.Linked{Table: view}
}

func TestListsCombineInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := []string{"a", "b", "c", "d e", `f"`, "g,"}
	someItems := func() (items []string) {
		for range random.IntN(6) {
			items = append(items, names[random.IntN(len(names))])
		}
		return items
	}
	count := func(items []string, name string) int {
		return len(slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item != name }))
	}
	for range 2000 {
		base, first, second := someItems(), someItems(), someItems()
		merge := func(lists ...[]string) []string {
			var patches []table.Linked
			for _, list := range lists {
				patches = append(patches, listTable(base, list))
			}
			data, _, _ := table.Merge(listTable(nil, base), patches, nil)
			merged, _ := table.Open(data)
			column := merged.ColumnAt(1)
			return slices.Collect(column.Items(0))
		}
		if got := merge(first); !slices.Equal(got, first) {
			t.Fatalf("one mod makes %q into %q, not %q", base, got, first)
		}
		for _, name := range names {
			had, one, other := count(base, name), count(first, name), count(second, name)
			if had > 1 || one > 1 || other > 1 {
				continue
			}
			want := max(one, other)
			if had == 1 {
				want = min(one, other)
			}
			if count(merge(first, second), name) != want || count(merge(second, first), name) != want {
				t.Fatalf("%q with %q and %q gives %q and %q", base, first, second, merge(first, second), merge(second, first))
			}
		}
	}
}

func TestATableWithNoListHasNoOptionalSection(t *testing.T) {
	if sections := sample()[6]; sections != 7 {
		t.Errorf("it has %d sections", sections)
	}
}

func TestAListPastTheLimitIsNotTakenApart(t *testing.T) {
	short, long := []string{"b"}, slices.Repeat([]string{"a"}, 1<<20+1)
	for name, patch := range map[string]table.Linked{"wanted": listTable(nil, long), "base": listTable(long, short)} {
		if _, _, err := table.Merge(listTable(nil, short), []table.Linked{patch}, nil); err == nil {
			t.Errorf("the long %s list was merged", name)
		}
	}
}
