package sim

import (
	"hash/crc32"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/sim/internal/codec"
)

// AppendState appends all that Restore needs beside the rules and the map.
func (w *World) AppendState(buffer []byte) []byte {
	w.deposits = append(w.deposits, make([]encodedDeposit, len(w.entities)-len(w.deposits))...)
	c := codec.Writer(buffer)
	w.carry(&c)
	return c.Bytes()
}

// Hash identifies the state.
func (w *World) Hash() asset.Hash {
	w.scratch = w.AppendState(w.scratch[:0])
	return asset.Sum(w.scratch)
}

// Checksum is a short Hash, for a replay to keep for each tick.
func (w *World) Checksum() uint32 {
	w.scratch = w.AppendState(w.scratch[:0])
	return crc32.ChecksumIEEE(w.scratch)
}

func (w *World) carry(c *codec.Codec) {
	c.Word(&w.seed)
	c.Word((*uint64)(&w.random))
	codec.Int(c, &w.tick)
	for i := range w.players {
		p := &w.players[i]
		for r := range w.rules.Resources {
			codec.Int(c, &p.Stock[r])
		}
		c.Bool(&p.Defeated)
		c.Bool(&p.settled)
		for _, words := range [...][]uint64{p.visible.words, p.explored.words} {
			for i := range words {
				c.Word(&words[i])
			}
		}
	}
	codec.Length(c, &w.entities, MaxEntities)
	for slot := range w.entities {
		// No entity has a class before it has been read.
		if e := &w.entities[slot]; e.Class == Deposit {
			w.deposits[slot].write(c, e)
		} else {
			e.Handle.Slot = uint32(slot)
			e.carry(c)
		}
	}
}

// encodedDeposit is a deposit as it was last written. A replay writes the world
// at each tick, and a forest is most of it and hardly changes.
type encodedDeposit struct {
	state depositState
	size  uint8
	bytes [35]byte
}

// depositState is all that can differ between two deposits of one slot.
type depositState struct {
	generation uint32
	health     int32
	activity   Activity
	knownBy    PlayerSet
}

func (d *encodedDeposit) write(c *codec.Codec, e *Entity) {
	if now := (depositState{e.Handle.Generation, e.Health, e.Activity, e.KnownBy}); now != d.state {
		alone := codec.Writer(d.bytes[:0])
		e.carry(&alone)
		d.state, d.size = now, uint8(len(alone.Bytes()))
	}
	c.Fixed(d.bytes[:d.size])
}

func (e *Entity) carry(c *codec.Codec) {
	codec.Int(c, &e.Handle.Generation)
	codec.Int(c, &e.Class)
	if e.Class == Vacant {
		return
	}
	codec.Int(c, &e.Kind)
	codec.Int(c, &e.Placement)
	e.Position.carry(c)
	codec.Int(c, &e.Health)
	codec.Int(c, &e.Activity)
	codec.Int(c, &e.KnownBy)
	if e.Class == Deposit {
		return
	}
	codec.Int(c, &e.Owner)
	e.Facing.carry(c)
	codec.Int(c, &e.Since)
	codec.Int(c, &e.Order)
	e.Target.carry(c)
	e.Goal.carry(c)
	codec.Int(c, &e.ReadyAt)
	codec.Int(c, &e.Progress)
	if e.Class == Unit {
		e.Waypoint.carry(c)
		codec.Int(c, &e.replanIn)
		codec.Int(c, &e.stalled)
		codec.Int(c, &e.Load)
		codec.Int(c, &e.Cargo)
		c.Bool(&e.summoned)
		return
	}
	c.Bool(&e.Unfinished)
	codec.Int(c, &e.Queued)
	for i := range min(e.Queued, MaxQueue) {
		codec.Int(c, &e.Queue[i])
	}
}

func (p *Point) carry(c *codec.Codec) {
	codec.Int(c, &p.X)
	codec.Int(c, &p.Z)
}

func (h *Handle) carry(c *codec.Codec) {
	codec.Int(c, &h.Slot)
	codec.Int(c, &h.Generation)
}

// Fingerprint identifies all that a world reads of its rules and its map. It
// is the same for any assets, in any release, that give the same figures.
func Fingerprint(rules *Rules, board *Map) asset.Hash {
	writer := codec.Writer(nil)
	c := &writer
	numbers := func(values ...int32) {
		for _, value := range values {
			codec.Int(c, &value)
		}
	}
	numbers(int32(len(rules.Resources)), int32(len(rules.Types)))
	numbers(rules.Start[:]...)
	for _, t := range rules.Types {
		numbers(int32(t.Class), t.Health, t.Armor, t.Damage, int32(t.Range), int32(t.Reload), t.Sight, int32(t.Time), t.Supply,
			int32(t.Speed), int32(t.Radius), t.Carry, t.Size, int32(t.Stores), int32(t.Near), int32(t.Grounds), int32(t.Yields))
		numbers(t.Cost[:]...)
		numbers(int32(len(t.Trains)))
		for _, kind := range t.Trains {
			numbers(int32(kind))
		}
	}
	numbers(board.Terrain.Width, board.Terrain.Depth, int32(board.Players), int32(len(board.Grounds)))
	for _, block := range board.Terrain.Open {
		c.Word(&block)
	}
	c.Fixed(board.Grounds)
	for _, p := range board.Placements {
		numbers(int32(p.Kind), int32(p.Owner), int32(p.At.X), int32(p.At.Z), p.Health)
	}
	return asset.Sum(c.Bytes())
}
