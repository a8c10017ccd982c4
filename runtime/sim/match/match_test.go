package match_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/internal/fixture"
	"github.com/galley/galley/runtime/sim/match"
)

func setup() match.Setup { return match.Setup{Rules: fixture.Rules(), Map: fixture.Skirmish()} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(m *match.Match, until sim.Ticks) *match.Match {
	return must(m, m.Run(context.Background(), until))
}

func begin(seed uint64) *match.Match { return must(match.New(setup(), seed, match.Everyone)) }

func Example() {
	m := must(match.New(setup(), 1, match.Everyone))
	record := m.Record()
	for range 10 * sim.Second {
		m.Step()
	}
	replay := must(match.ReadReplay(record.Bytes()))
	world := must(replay.Play(context.Background(), setup()))
	fmt.Println(world.Tick(), world.Hash() == m.World().Hash())
	// Output: 300 true
}

// Players keep these files for years. A change to the layout or to the systems
// that fails this test needs a new Version, with the old behaviour kept.
func TestVersion1PlaysAsItAlwaysHas(t *testing.T) {
	const frozen = "../../../testdata/v1/"
	world, err := must(match.ReadReplay(must(os.ReadFile(frozen+"v1.replay")))).Play(t.Context(), setup())
	if err != nil {
		t.Fatal(err)
	}
	resumed, err := must(match.ReadSave(must(os.ReadFile(frozen+"v1.save")))).Resume(setup(), match.Everyone)
	if err != nil {
		t.Fatal(err)
	}
	if world.Tick() != 6000 || resumed.World().Hash() != world.Hash() {
		t.Errorf("the replay ends at tick %d, in another state than the save holds", world.Tick())
	}
	if got := world.Hash().String(); got != "8540f8c38ae4a572c4cb71a0833475ac3b032c28cb5b27255973f14d63b17a3d" {
		t.Errorf("the state's hash is %s", got)
	}
}

func TestSavesAndReplaysReachTheUnbrokenRun(t *testing.T) {
	const end = 5000
	want := run(begin(2), end).World().Hash()
	m := begin(2)
	for tick := sim.Ticks(1); tick < end-900; tick += 433 {
		m = must(must(match.ReadSave(run(m, tick).Save())).Resume(setup(), match.Everyone))
	}
	record := m.Record()
	if got := run(m, end).World().Hash(); got != want {
		t.Errorf("saving and loading gives %s, want %s", got, want)
	}
	if got := must(must(match.ReadReplay(record.Bytes())).Play(t.Context(), setup())).Hash(); got != want {
		t.Errorf("a replay from a save gives %s, want %s", got, want)
	}
}

// allocations counts those of the whole process during a match's first battles.
func allocations(t *testing.T) uint64 {
	m, died := begin(3), 0
	var before, after runtime.MemStats
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	runtime.ReadMemStats(&before)
	for range 6000 {
		m.Step()
		for _, event := range m.World().Events() {
			if event.Type == sim.Died && event.Owner != sim.Nobody {
				died++
			}
		}
	}
	runtime.ReadMemStats(&after)
	if died == 0 {
		t.Fatal("there was no battle")
	}
	return after.Mallocs - before.Mallocs
}

// The match is the same each time, so what it allocates is in every attempt,
// and what Go's runtime allocates meanwhile is not.
func TestATickAllocatesNothing(t *testing.T) {
	var counts []uint64
	for len(counts) < 5 && !slices.Contains(counts, 0) {
		counts = append(counts, allocations(t))
	}
	if !slices.Contains(counts, 0) {
		t.Errorf("allocations in each attempt: %v", counts)
	}
}

func TestADivergenceNamesItsFirstTick(t *testing.T) {
	m := begin(1)
	record := m.Record()
	run(m, 70).World().Entities()[0].Health--
	run(m, 100)
	_, err := record.Play(t.Context(), setup())
	if diverged, is := errors.AsType[*match.DivergenceError](err); !is || diverged.Tick != 71 {
		t.Errorf("got %v, want tick 71", err)
	}
}

func TestAMismatchNamesTheMods(t *testing.T) {
	then, now := setup(), setup()
	then.Mods = []match.Mod{{ID: "gone", Version: "1.0.0"}, {ID: "same"}, {ID: "newer", Version: "1.0.0"}, {ID: "edited"}}
	now.Mods = []match.Mod{{ID: "same"}, {ID: "newer", Version: "2.0.0"}, {ID: "edited", Content: asset.Hash{1}}, {ID: "added"}}
	save := must(match.ReadSave(must(match.New(then, 1, 0)).Save()))
	if _, err := save.Resume(now, 0); err != nil {
		t.Errorf("mods that change no figure: %v", err)
	}
	now.Rules.Types[fixture.Archer].Damage++
	_, err := save.Resume(now, 0)
	for name, named := range map[string]bool{"gone": true, "newer": true, "edited": true, "added": true, "same": false} {
		if err == nil || strings.Contains(err.Error(), `"`+name+`"`) != named {
			t.Errorf("mod %s: %v", name, err)
		}
	}
}

// files returns a short save and replay.
func files() (save, replay []byte) {
	m := must(match.New(tiny(), 1, match.Everyone))
	record := m.Record()
	return run(m, 40).Save(), record.Bytes()
}

func tiny() match.Setup {
	return match.Setup{Rules: fixture.Rules(), Assets: match.Assets{Tables: []asset.ID{{1}}, Mods: []match.Mod{{ID: "m"}}}, Map: fixture.Plain(16,
		sim.Placement{Kind: fixture.Hall, At: fixture.At(3, 3)}, sim.Placement{Kind: fixture.Soldier, Owner: 1, At: fixture.At(9, 9)})}
}

// seal gives a file the right checksum, so that damage reaches the reader behind it.
func seal(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func use(data []byte) bool {
	if save, err := match.ReadSave(data); err == nil {
		m, err := save.Resume(tiny(), match.Everyone)
		return err == nil && run(m, m.World().Tick()+20) != nil
	}
	replay, err := match.ReadReplay(data)
	if err == nil {
		_, err = replay.Play(context.Background(), tiny())
	}
	return err == nil
}

func TestBadFilesAreRefused(t *testing.T) {
	save, replay := files()
	for _, file := range [][]byte{save, replay} {
		if !use(file) {
			t.Fatal("a whole file is refused")
		}
		for length := range file {
			flipped := slices.Clone(file)
			flipped[length] ^= 4
			if use(file[:length]) || use(flipped) || length < len(file)-4 && use(seal(file[:length])) {
				t.Errorf("%s: damage at byte %d is accepted", file[:8], length)
			}
		}
	}
	if _, err := match.ReadSave(replay); err == nil || err.Error() != "it is a replay, not a save" {
		t.Errorf("a replay as a save: %v", err)
	}
	save[8]++
	if _, err := match.ReadSave(save); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer save: %v", err)
	}
}

func FuzzFiles(f *testing.F) {
	save, replay := files()
	f.Add(save[:len(save)-4])
	f.Add(replay[:len(replay)-4])
	f.Fuzz(func(_ *testing.T, body []byte) { use(seal(body)) })
}
