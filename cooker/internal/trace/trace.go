// Package trace records a build's timeline in the Trace Event format, which
// Perfetto opens.
package trace

import (
	"encoding/json"
	"io"
	"slices"
	"sync"
	"time"
)

// Timeline collects spans from many goroutines. A nil Timeline records nothing.
type Timeline struct {
	start time.Time

	mutex  sync.Mutex
	events []event
	// busy has a place for each row. Spans that overlap get rows of their own.
	busy []bool
}

type event struct {
	Name     string  `json:"name"`
	Category string  `json:"cat"`
	Phase    string  `json:"ph"`
	Start    float64 `json:"ts"`  // microseconds
	Duration float64 `json:"dur"` // likewise
	Process  int     `json:"pid"`
	Row      int     `json:"tid"`
}

// New starts a timeline.
func New() *Timeline { return &Timeline{start: time.Now(), events: []event{}} }

// Span starts a span, and returns the function that ends it.
func (t *Timeline) Span(category, name string) (end func()) {
	if t == nil {
		return func() {}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	row := slices.Index(t.busy, false)
	if row < 0 {
		row, t.busy = len(t.busy), append(t.busy, false)
	}
	t.busy[row] = true
	start := t.now()
	return func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.busy[row] = false
		t.events = append(t.events, event{Name: name, Category: category, Phase: "X", Start: start, Duration: t.now() - start, Process: 1, Row: row + 1})
	}
}

// Sequence is spans of which each ends where the next starts.
type Sequence struct {
	timeline *Timeline
	category string
	end      func()
}

// Sequence returns one that has no span yet.
func (t *Timeline) Sequence(category string) *Sequence {
	return &Sequence{timeline: t, category: category, end: func() {}}
}

// Start ends the present span, and starts the next.
func (s *Sequence) Start(name string) {
	s.end()
	s.end = s.timeline.Span(s.category, name)
}

// End ends the last span.
func (s *Sequence) End() { s.end() }

func (t *Timeline) now() float64 { return float64(time.Since(t.start).Microseconds()) }

// Write writes the spans that have ended.
func (t *Timeline) Write(w io.Writer) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return json.NewEncoder(w).Encode(struct {
		Events []event `json:"traceEvents"`
	}{t.events})
}
