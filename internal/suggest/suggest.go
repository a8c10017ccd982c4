// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// longest bounds the quadratic comparison; nothing longer is a typing slip.
	longest = 256
	// mostSlips is how many letters of a long name may be wrong.
	mostSlips = 3
	// shortestPart is the least of a name that is taken to stand for the whole.
	shortestPart = 3
	// mostListed is how many choices a message has room for.
	mostListed = 24
)

// Offer returns `; did you mean "name"?` for the end of a message.
func Offer(name string) string { return fmt.Sprintf("; did you mean %q?", name) }

// Hint offers the name that is most like typed, and returns "" if none is like it.
func Hint(typed string, names []string) string {
	if len(typed) > longest {
		return ""
	}
	typed = strings.ToLower(typed)
	nearest, least := "", math.MaxInt
	for _, name := range names {
		if distance, alike := compare(typed, strings.ToLower(name)); alike && distance < least {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return Offer(nearest)
}

// Among is Hint for a closed set of choices. If none is like typed, it lists them.
func Among(typed string, choices []string) string {
	if hint := Hint(typed, choices); hint != "" || len(choices) == 0 || len(choices) > mostListed {
		return hint
	}
	return " (one of " + strings.Join(choices, ", ") + ")"
}

// compare finds two names alike if they differ by a few letters, by their
// folders or extensions, or in that one is part of the other.
func compare(typed, name string) (distance int, alike bool) {
	slips := min(mostSlips, 1+len(typed)/3)
	related := stem(typed) == stem(name) || holds(last(name), typed) || holds(typed, name) && len(typed) <= 3*len(name)
	if len(name) > 2*longest || !related && max(len(name)-len(typed), len(typed)-len(name)) > slips {
		return 0, false
	}
	distance = levenshtein.ComputeDistance(typed, name)
	return distance, related || distance <= slips
}

func holds(whole, part string) bool {
	return len(part) >= shortestPart && strings.Contains(whole, part)
}

func last(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// stem returns a path's last element without its extension.
func stem(name string) string {
	name = last(name)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && len(name)-dot <= len(".gltf") {
		return name[:dot]
	}
	return name
}
