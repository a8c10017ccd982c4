package editor

import (
	"fmt"
)

// limit bounds something that one call asks for.
type limit struct {
	most int
	what string
}

var (
	itemLimit    = &limit{10_000, "items"}
	scatterLimit = &limit{100_000, "scattered entities"}
	listLimit    = &limit{100_000, "listed entities or assets"}
	heightLimit  = &limit{1 << 18, "heights"}
	dropLimit    = &limit{2_000_000, "tests of a falling entity against a model"}
	shotLimit    = &limit{16, "screenshots"}
)

func (l *limit) check(count int) error {
	if count > l.most {
		return fmt.Errorf("a call takes at most %d %s", l.most, l.what)
	}
	return nil
}

// costly is an item that says what it will spend, so that a call is refused before any work.
type costly interface {
	cost() (*limit, int)
}

func (c *call) spend(l *limit, count int) error {
	c.spent[l] += count
	return l.check(c.spent[l])
}
