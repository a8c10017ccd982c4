package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The compiler remembers no type that it has worked out. At each use of a name
// it walks all that the name stands for, so a chain in which each link uses the
// last one twice takes twice as long for each link.
const (
	// heaviestLet is the longest walk that a let may cost before it becomes a var.
	heaviestLet = 1 << 12
	// maxWeight bounds the walk of a const or a struct, which cannot be cut so.
	maxWeight = 1 << 16
	// maxSwizzles bounds those in a row, each of which is lowered twice.
	maxSwizzles = 12
)

var (
	declarationStart = onFirstUse(`\b(let|const|alias|struct)\s+([\pL_][\pL\pN_]*)`)
	// nameOrMember takes a member and a field's name whole, so that neither counts as a use.
	nameOrMember = onFirstUse(`\.?[\pL\pN_]+:?`)
	takesAddress = onFirstUse(`^[^=]*=[\s(]*&`)
	swizzleChain = onFirstUse(fmt.Sprintf(`(?:\.\s*[xyzwrgba]{1,4}\b[\s)]*){%d}`, maxSwizzles+1))
)

// onFirstUse keeps a pattern's cost from every command that cooks no shader.
func onFirstUse(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

type declaration struct {
	keyword, name, body string
	// weight is how many declarations a use walks, and zero until it is known.
	weight int
	at     int
}

// declarations holds those of a text by name, each list in the text's order.
type declarations map[string][]*declaration

// boundGrowth returns text in which each let that has grown too heavy is a var,
// whose type the compiler keeps. It refuses other chains that would not finish.
func boundGrowth(text string) (string, error) {
	fault := func(at int, message string) (string, error) {
		return "", fmt.Errorf("%d:0: %s", 1+strings.Count(text[:at], "\n"), message)
	}
	if chain := swizzleChain().FindStringIndex(text); chain != nil {
		return fault(chain[0], fmt.Sprintf("at most %d swizzles may follow one another", maxSwizzles))
	}
	all, byName := findDeclarations(text)
	bounded := []byte(text)
	for _, d := range all {
		switch weight := byName.weigh(d); {
		case d.keyword == "let" && takesAddress().MatchString(d.body):
			d.weight = 1
		case d.keyword == "let" && weight > heaviestLet:
			copy(bounded[d.at:], "var")
			d.weight = 1
		case weight > maxWeight:
			return fault(d.at, fmt.Sprintf("written out in full, a %s may use at most %d others, and %q uses more", d.keyword, maxWeight, d.name))
		}
	}
	return string(bounded), nil
}

func findDeclarations(text string) (all []*declaration, byName declarations) {
	byName = declarations{}
	starts := declarationStart().FindAllStringSubmatchIndex(text, -1)
	for i, start := range starts {
		body := text[start[1]:]
		if i+1 < len(starts) {
			body = text[start[1]:starts[i+1][0]]
		}
		if end := strings.IndexAny(body, ";}"); end >= 0 {
			body = body[:end]
		}
		d := &declaration{keyword: text[start[2]:start[3]], name: text[start[4]:start[5]], body: body, at: start[0]}
		all, byName[d.name] = append(all, d), append(byName[d.name], d)
	}
	return all, byName
}

// weigh takes a name for the last declaration of it before the use, or else the
// first. It knows nothing of scopes, so it may weigh more than the compiler walks.
func (byName declarations) weigh(d *declaration) int {
	if d.weight > 0 {
		return d.weight
	}
	d.weight = 1 // A cycle ends here, and the compiler reports it.
	weight := 1
	for _, name := range nameOrMember().FindAllString(d.body, -1) {
		named := byName[name]
		if len(named) == 0 {
			continue
		}
		before, _ := slices.BinarySearchFunc(named, d.at, func(other *declaration, at int) int { return other.at - at })
		if used := named[max(before-1, 0)]; used.keyword != "let" || d.keyword == "let" && used.at < d.at {
			weight = min(weight+byName.weigh(used), maxWeight+1)
		}
	}
	d.weight = weight
	return weight
}
