package vfs_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

func TestNothingChangesAKind(t *testing.T) {
	units, other := packtest.Table("units", "k,1,2"), packtest.Table("units", "k,3,4")
	filler := []packtest.Record{raw("1", "1", "1"), raw("2", "2", "2"), raw("3", "3", "3")}
	const byRaw, byLoose = "cannot replace the table units, which stays: it is a raw file", "units cannot replace the table units, which stays: it is no cooked table; cook it as a mod"
	for name, test := range map[string]struct {
		above   []vfs.Mount
		want    []byte
		warning string
	}{
		"a mod, by uuid":         {[]vfs.Mount{mod(raw("units", "new", "text"), raw("units#part", "new#part", "text"))}, units.Data, "mod.pak: new " + byRaw},
		"a mod, by path":         {[]vfs.Mount{mod(raw("new", "UNITS", "text"))}, units.Data, byRaw},
		"a mod, by an alias":     {[]vfs.Mount{mod(filler[0], alias("units", "1"))}, units.Data, byRaw},
		"an alias of one below":  {[]vfs.Mount{game(filler[0]), mod(alias("units", "1"))}, units.Data, byRaw},
		"a larger pack, by uuid": {[]vfs.Mount{game(append(filler, raw("units", "new", "text"))...)}, units.Data, byRaw},
		"a larger pack, by path": {[]vfs.Mount{game(append(filler, raw("new", "units", "text"))...)}, units.Data, byRaw},
		"a source":               {[]vfs.Mount{plain("units", "id,a\nk,5")}, units.Data, "plain: " + byLoose},
		"a source in a zip":      {[]vfs.Mount{{Data: zipOf(t, nil, "units")}}, units.Data, byLoose},
		"a damaged blob":         {[]vfs.Mount{plain("units", string(other.Data[:40]))}, units.Data, byLoose},
		"a cooked blob":          {[]vfs.Mount{plain("units", string(other.Data))}, other.Data, ""},
		"a source above a blob":  {[]vfs.Mount{plain("units", string(other.Data)), plain("units", "")}, other.Data, byLoose},
		"a copy under a prefix":  {[]vfs.Mount{under("dlc", game(other))}, nil, ""},
	} {
		stack := mount(t, append([]vfs.Mount{game(units)}, test.above...)...)
		entry, _ := stack.FindPath("units")
		if test.want != nil && text(stack.Find(units.ID)) != string(test.want) || entry.Kind() != asset.Table {
			t.Errorf("%s: units is now a %s, %q", name, entry.Kind(), text(stack.Find(units.ID)))
		}
		if strings.Contains(listing(t, stack), "=text") || text(stack.Find(id("new")))+text(stack.FindPath("new")) != "--" {
			t.Errorf("%s: what was left out is found: %q", name, listing(t, stack))
		}
		if got := stack.Warnings(); len(got) != min(len(test.warning), 1) || !strings.Contains(strings.Join(got, ""), test.warning) {
			t.Errorf("%s: the warnings are %q", name, got)
		}
	}
}

func TestAPlainFileOverARawAssetIsRaw(t *testing.T) {
	cooked := string(packtest.Table("units", "k,1,2").Data)
	stack := mount(t, game(raw("a", "a", "text")), plain("a", cooked))
	entry, _ := stack.FindPath("a")
	item, err := entry.Item()
	if text(entry, true) != cooked || entry.Kind() != asset.Raw || item.Kind != asset.Raw || stack.Warnings() != nil {
		t.Error(entry.Kind(), item.Kind, stack.Warnings(), err)
	}
}

func TestARemovalFreesAPathForAnotherKind(t *testing.T) {
	stack := mount(t, game(packtest.Table("units", "k,1,2")), mod(removal("units")), plain("units", "text"))
	if got := listing(t, stack); got != "units=text" || stack.Warnings() != nil {
		t.Error(got, stack.Warnings())
	}
}

func TestAPatchLeavesARawFileAsItIs(t *testing.T) {
	for name, below := range map[string][]vfs.Mount{
		"in a pack":    {game(raw("units", "units", "text"))},
		"plain":        {plain("units", "text")},
		"over another": {game(raw("units", "units", "old")), plain("units", "text")},
	} {
		stack := mount(t, append(below, mod(packtest.Table("units", "~k,5,")))...)
		if got := listing(t, stack); got != "units=text" || len(stack.Warnings()) != 1 {
			t.Error(name, got, stack.Warnings())
		}
	}
}

func TestWatchReportsEachRefusalOnce(t *testing.T) {
	stack := mount(t, game(packtest.Table("units", "k,1,2")))
	reports := make(chan error, 8)
	stack.Watch(t.Context(), func(_ []asset.ID, err error) { reports <- err })
	next := func() error {
		select {
		case err := <-reports:
			return err
		case <-time.After(time.Minute):
			return errors.New("no report")
		}
	}
	check(t, stack.Mount(plain("units", "id,a\nk,5")))
	if err := next(); !errors.Is(err, vfs.ErrRefused) || !strings.Contains(err.Error(), "cook it as a mod") {
		t.Fatal(err)
	}
	check(t, stack.Mount(mod(raw("a", "a", "1"))))
	check(t, next())
}
