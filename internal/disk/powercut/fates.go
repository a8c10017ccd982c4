package powercut

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// risk is a change of names, or the last bytes of a file, that no sync has covered.
type risk struct {
	change *change
	file   *node
}

// fate is what a power cut does to a risk.
type fate int

const (
	kept fate = iota
	lost
	torn   // half of the bytes were written
	zeroed // the file's size was written, and its bytes were not
)

// fates returns how many it can meet, from kept on.
func (r risk) fates() int {
	if r.file != nil {
		return int(zeroed) + 1
	}
	return int(lost) + 1
}

const (
	maxExhaustive = 256
	randomDraws   = 16
)

// combinations gives a fate for each risk: in every way, where there are few.
//
// A missing sync lets something survive without another thing that it needs. So
// where there are many ways, it has each risk as the only one to be harmed
// and as the only one to be kept, which parts every pair in both directions.
// Seeded draws add some of the rest.
func combinations(risks []risk) [][]fate {
	ways := 1
	for _, r := range risks {
		ways = min(ways*r.fates(), maxExhaustive+1)
	}
	var all [][]fate
	if ways <= maxExhaustive {
		for way := range ways {
			all = append(all, choose(risks, func(r risk) fate {
				digit := way % r.fates()
				way /= r.fates()
				return fate(digit)
			}))
		}
		return all
	}
	for _, others := range []fate{kept, lost} {
		for i, r := range risks {
			for own := range r.fates() {
				fates := slices.Repeat([]fate{others}, len(risks))
				fates[i] = fate(own)
				all = append(all, fates)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, uint64(len(risks))))
	for range randomDraws {
		all = append(all, choose(risks, func(r risk) fate { return fate(random.IntN(r.fates())) }))
	}
	return all
}

func choose(risks []risk, pick func(risk) fate) []fate {
	fates := make([]fate, len(risks))
	for i, r := range risks {
		fates[i] = pick(r)
	}
	return fates
}

// losses has a line for each risk that was not kept.
func losses(risks []risk, fates []fate) string {
	var text strings.Builder
	for i, r := range risks {
		switch {
		case fates[i] == kept:
		case r.file == nil:
			fmt.Fprintf(&text, "\t%s\n", describe(r.change.step))
		default:
			how := [...]string{lost: "lost", torn: "cut in half", zeroed: "turned to zeros"}[fates[i]]
			fmt.Fprintf(&text, "\tthe unsynced bytes of %s, %s\n", r.file.name, how)
		}
	}
	return text.String()
}
