package match

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/internal/codec"
)

// Replay is a match's start and every command since, the computer's included.
type Replay struct {
	Origin
	seed uint64
	// start is the state that recording began at, or empty for tick 0.
	start []byte
	// entries holds, for each tick, its commands and the checksum after them.
	entries []byte
}

// Record starts a replay at the present tick. It grows with each Step.
func (m *Match) Record() *Replay {
	m.replay = &Replay{Origin: m.origin, seed: m.world.Seed()}
	if m.world.Tick() > 0 {
		m.replay.start = m.world.AppendState(nil)
	}
	return m.replay
}

func (r *Replay) log(world *sim.World, commands []sim.Command) {
	c, checksum := codec.Writer(r.entries), world.Checksum()
	carryTick(&c, &commands, &checksum)
	r.entries = c.Bytes()
}

// maxCommands is the most that a replay holds for one tick.
const maxCommands = 4 * sim.MaxEntities

func carryTick(c *codec.Codec, commands *[]sim.Command, checksum *uint32) {
	codec.Length(c, commands, maxCommands)
	for i := range *commands {
		command := &(*commands)[i]
		codec.Int(c, &command.Verb)
		codec.Int(c, &command.Player)
		codec.Int(c, &command.Kind)
		for _, handle := range [...]*sim.Handle{&command.Subject, &command.Target} {
			codec.Int(c, &handle.Slot)
			codec.Int(c, &handle.Generation)
		}
		codec.Int(c, &command.At.X)
		codec.Int(c, &command.At.Z)
		codec.Int(c, &command.Amount)
	}
	var bytes [checksumSize]byte
	binary.LittleEndian.PutUint32(bytes[:], *checksum)
	c.Fixed(bytes[:])
	*checksum = binary.LittleEndian.Uint32(bytes[:])
}

// Bytes returns the replay file.
func (r *Replay) Bytes() []byte { return replayFile.write(r.carry) }

// ReadReplay reads a replay file, which it does not trust. The result's Origin
// says what setup to play it with.
func ReadReplay(data []byte) (*Replay, error) {
	replay := &Replay{}
	if err := replayFile.read(data, replay.carry); err != nil {
		return nil, err
	}
	return replay, nil
}

func (r *Replay) carry(c *codec.Codec) {
	r.Origin.carry(c)
	c.Word(&r.seed)
	c.Blob(&r.start)
	c.Blob(&r.entries)
}

// DivergenceError says that a replay does not give the match that was recorded.
type DivergenceError struct {
	// Tick is the first after which the world differs.
	Tick sim.Ticks
}

func (e *DivergenceError) Error() string {
	return fmt.Sprintf("the match first differs from the record at tick %d", e.Tick)
}

// Play runs the replay to its end, checks every tick, and returns the last world.
func (r *Replay) Play(ctx context.Context, setup Setup) (*sim.World, error) {
	world, err := r.begin(setup)
	if err != nil {
		return nil, err
	}
	var commands []sim.Command
	var checksum uint32
	for c := codec.Reader(r.entries); len(c.Bytes()) > 0; {
		carryTick(&c, &commands, &checksum)
		if c.Failed() {
			return nil, codec.ErrDamaged
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		world.Step(commands, nil)
		if world.Checksum() != checksum {
			return nil, &DivergenceError{world.Tick()}
		}
	}
	return world, nil
}

func (r *Replay) begin(setup Setup) (*sim.World, error) {
	if err := r.Check(setup); err != nil {
		return nil, err
	}
	if len(r.start) > 0 {
		return sim.Restore(setup.Rules, setup.Map, r.start)
	}
	return sim.New(setup.Rules, setup.Map, r.seed)
}
