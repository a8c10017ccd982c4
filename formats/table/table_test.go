package table_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/table"
)

func sample() []byte {
	builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "speed", Type: table.Decimal}, {Name: "model", Type: table.Asset}, {Name: "flies", Type: table.Boolean}}, 2)
	for row, key := range []string{"knight", "archer"} {
		builder.Set(row, 0, table.Cell{Filled: true, Text: key})
		builder.Set(row, 1, table.Cell{Filled: true, Type: table.Decimal, Number: table.Number{Units: int64(15 + row), Places: 1}})
		builder.SetSlot(row, 2, row, asset.ID{1})
		builder.SetAction(row, table.Action(row))
	}
	data, _ := builder.Encode()
	return data
}

func Example() {
	units, _ := table.Open(sample())
	speeds, _ := units.Column("Speed")
	if row, found := units.Find("knight"); found {
		fmt.Println(speeds.Number(row), speeds.Number(row).Scaled(65536))
	}
	// Output: 1.5 98304
}

func TestScaled(t *testing.T) {
	for _, test := range []struct {
		number      table.Number
		scale, want int64
	}{
		{table.Number{Units: 25, Places: 1}, 1, 3},
		{table.Number{Units: -25, Places: 1}, 1, -3},
		{table.Number{Units: 33333333333333333, Places: 17}, 65536, 21845},
		{table.Number{Units: math.MinInt64}, 1, math.MinInt64},
		{table.Number{Units: math.MinInt64}, 3, math.MinInt64},
		{table.Number{Units: math.MaxInt64}, 2, math.MaxInt64},
	} {
		if got := test.number.Scaled(test.scale); got != test.want {
			t.Errorf("%s times %d is %d, want %d", test.number, test.scale, got, test.want)
		}
	}
}

func TestAPatchMeetsAColumnThatHasChangedType(t *testing.T) {
	build := func(cell table.Cell) table.Linked {
		builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "v", Type: cell.Type}}, 1)
		builder.Set(0, 0, table.Cell{Filled: true, Text: "k"})
		builder.Set(0, 1, cell)
		data, _ := builder.Encode()
		view, _ := table.Open(data)
		return table.Linked{Table: view}
	}
	patch := build(table.Cell{Filled: true, Type: table.Integer, Number: table.Number{Units: 7}})
	for now, want := range map[table.Type]string{table.Decimal: "7", table.Text: "7", table.Boolean: "the column is now of type boolean"} {
		missed := ""
		data, _, err := table.Merge(build(table.Cell{Type: now}), []table.Linked{patch}, func(edit table.Edit) { missed += edit.Missed })
		merged, _ := table.Open(data)
		if column := merged.ColumnAt(1); err != nil || column.Text(0)+missed != want {
			t.Errorf("%s: %q, %q, %v", now, column.Text(0), missed, err)
		}
	}
}

// use does all that a game and a stack do with a table that passes its checks.
func use(t *testing.T, data []byte) {
	view, err := table.Open(blob.Clone(data))
	if err != nil || view.Validate() != nil {
		return
	}
	for row := range view.Rows() {
		if found, ok := view.Find(view.Key(row)); !ok || found != row {
			t.Fatalf("row %d is not found by its key", row)
		}
	}
	base, _ := table.Open(sample())
	lists, _ := table.Open(listSample())
	linked := table.Linked{Table: view, Refs: []asset.Ref{{ID: asset.ID{2}}}}
	for missing := range linked.MissingKeys(func(asset.ID) *table.Linked { return &linked }) {
		if _, found := view.Find(missing.Item); found {
			t.Fatalf("%q is a key", missing.Item)
		}
	}
	for _, below := range []table.Linked{linked, {Table: base}, {Table: lists}} {
		merged, _, err := table.Merge(below, []table.Linked{{Table: lists}, linked}, nil)
		if view, _ := table.Open(merged); err != nil || view.Validate() != nil {
			t.Fatal("a merge of valid tables is not valid:", err)
		}
	}
}

func TestDamage(t *testing.T) {
	damage(t, sample())
	damage(t, listSample())
}

func damage(t *testing.T, data []byte) {
	for i := range data {
		if _, err := table.Open(data[:i]); err == nil {
			t.Fatalf("%d bytes open", i)
		}
		for bit := range 8 {
			data[i] ^= 1 << bit
			use(t, data)
			data[i] ^= 1 << bit
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample())
	f.Add(listSample())
	f.Fuzz(use)
}

func textTable(actions []table.Action, keys ...string) table.Linked {
	builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "size", Type: table.Integer}}, len(keys))
	for row, key := range keys {
		builder.Set(row, 0, table.Cell{Filled: true, Text: key})
		builder.Set(row, 1, table.Cell{Filled: len(key) > 1, Type: table.Integer, Number: table.Number{Units: int64(len(key))}})
		if actions != nil {
			builder.SetAction(row, actions[row])
		}
	}
	data, _ := builder.Encode()
	view, _ := table.Open(data)
	return table.Linked{Table: view}
}

func TestAMergeEqualsTheTableBuiltAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someKeys := func() (keys []string) {
		for _, number := range random.Perm(20)[:random.IntN(15)] {
			keys = append(keys, fmt.Sprint(number))
		}
		return keys
	}
	for range 200 {
		want := someKeys()
		base, patches := textTable(nil, want...), make([]table.Linked, 3)
		for i := range patches {
			keys := someKeys()
			actions := make([]table.Action, len(keys))
			for row, key := range keys {
				actions[row] = table.Action(random.IntN(3))
				if at := slices.Index(want, key); at < 0 && actions[row] == table.Add {
					want = append(want, key)
				} else if at >= 0 && actions[row] == table.Remove {
					want = slices.Delete(want, at, at+1)
				}
			}
			patches[i] = textTable(actions, keys...)
		}
		data, _, err := table.Merge(base, patches, nil)
		if merged, _ := table.Open(data); err != nil || !reflect.DeepEqual(merged, textTable(nil, want...).Table) {
			t.Fatalf("the merge is not %q: %v", want, err)
		}
	}
}

func BenchmarkPatchAMillionRows(b *testing.B) {
	keys := make([]string, 1_000_000)
	for i := range keys {
		keys[i] = fmt.Sprint("item", i)
	}
	base, patches := textTable(nil, keys...), []table.Linked{textTable(nil, "item5", "new")}
	for b.Loop() {
		_, _, _ = table.Merge(base, patches, nil)
	}
}
