package draco

import (
	"math/bits"
)

// Symbols and flags are coded by range asymmetric numeral systems (rANS): Duda,
// "Asymmetric numeral systems", 2013. The coded bytes are read from last to first.

var (
	errSymbols     = damaged("its coded numbers do not add up")
	errFrequencies = damaged("a table of frequencies does not add up")
)

// firstState splits the state from the end of coded bytes. Its top two bits give its size.
func firstState(coded []byte) (state uint32, rest []byte) {
	if len(coded) == 0 {
		return 0, nil
	}
	size := min(int(coded[len(coded)-1]>>6)+1, len(coded))
	end := reader{data: coded, at: len(coded) - size}
	return end.unsigned(size) & (1<<(8*size-2) - 1), coded[:len(coded)-size]
}

// flags is a stream of bits that all have one probability.
type flags struct {
	coded []byte
	state uint32
	// ones is how many of 256 are set.
	ones uint32
}

const leastFlagState = 4096

func (r *reader) flags() flags {
	ones := 256 - uint32(r.byte())
	state, coded := firstState(r.take(r.count()))
	return flags{coded: coded, state: state + leastFlagState, ones: ones}
}

func (f *flags) next() bool {
	state := f.state
	if last := len(f.coded) - 1; state < leastFlagState && last >= 0 {
		state = state<<8 | uint32(f.coded[last])
		f.coded = f.coded[:last]
	}
	share := state >> 8 * f.ones
	if state&255 < f.ones {
		f.state = share + state&255
		return true
	}
	f.state = state - share - f.ones
	return false
}

// readSymbols fills symbols, which come in groups of a size.
func (r *reader) readSymbols(symbols []int32, group int) error {
	const (
		tagged = 0
		direct = 1
	)
	if len(symbols) == 0 {
		return nil
	}
	switch scheme := r.byte(); scheme {
	case tagged:
		return r.readTagged(symbols, group)
	case direct:
		return r.readCoded(symbols, min(max(3*uint(r.byte())/2, 12), 20))
	default:
		return unknown("symbol coding", scheme)
	}
}

// readTagged reads a coded width for each group, and then the groups as plain bits.
func (r *reader) readTagged(symbols []int32, group int) error {
	// The widths lie at the end, where each is read before a symbol covers it.
	widths := symbols[len(symbols)-len(symbols)/group:]
	if err := r.readCoded(widths, 12); err != nil {
		return err
	}
	plain := r.bits()
	for i, width := range widths {
		if width > 32 {
			return damaged("a number has more than 32 bits")
		}
		members := symbols[i*group:][:group]
		for k := range members {
			members[k] = int32(plain.take(uint(width)))
		}
	}
	r.skipBits(plain)
	return nil
}

// share is the run of slots that a symbol has, out of 1<<precision.
type share struct {
	start, size uint32
	symbol      int32
}

// readShares leaves out the symbols that never occur.
func (r *reader) readShares(precision uint) ([]share, error) {
	const runOfUnused = 3
	count := r.count()
	shares := make([]share, 0, min(count, len(r.data)-r.at, 1<<12))
	var total uint32
	for symbol := 0; symbol < count && total <= 1<<precision && !r.short; symbol++ {
		first := r.byte()
		if first&3 == runOfUnused {
			symbol += min(int(first>>2), count-symbol-1)
			continue
		}
		size := uint32(first>>2) | r.unsigned(int(first&3))<<6
		if size > 0 {
			shares = append(shares, share{start: total, size: size, symbol: int32(symbol)})
			total += size
		}
	}
	if total != 1<<precision {
		return nil, errFrequencies
	}
	return shares, nil
}

// indexShares gives the first share in each run of 1<<shift slots. An entry for
// every slot would be up to 4 MiB, which is slow to fill and misses the cache.
// With some runs for each share, the first is nearly always the right one.
func indexShares(shares []share, precision uint) (index []uint32, shift uint) {
	shift = precision - min(uint(bits.Len(uint(len(shares))))+5, precision)
	index = make([]uint32, 1<<(precision-shift))
	run := uint32(0)
	for i, s := range shares {
		for ; run<<shift < s.start+s.size; run++ {
			index[run] = uint32(i)
		}
	}
	return index, shift
}

func (r *reader) readCoded(symbols []int32, precision uint) error {
	shares, err := r.readShares(precision)
	if err != nil {
		return err
	}
	index, shift := indexShares(shares, precision)
	state, coded := firstState(r.take(r.count()))
	least := uint32(4) << precision
	slots := uint32(1)<<precision - 1
	state += least
	at := len(coded)
	for i := range symbols {
		slot := state & slots
		found := index[slot>>(shift&31)]
		s := shares[found]
		for slot-s.start >= s.size {
			found++
			s = shares[found]
		}
		symbols[i] = s.symbol
		state = state>>(precision&31)*s.size + (slot - s.start)
		for state < least && at > 0 {
			at--
			state = state<<8 | uint32(coded[at])
		}
	}
	// Decoding ends in the state that encoding began with, which few damaged streams do.
	if state != least {
		return errSymbols
	}
	return nil
}
