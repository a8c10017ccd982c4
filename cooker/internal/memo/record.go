package memo

import (
	"iter"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/wire"
)

// version changes with the layout of a record or of an outcome.
const version = "6"

// A folder's record is the number of its jobs, and then for each source its name
// and its jobs. A job leaves out what it shares with the one before it, as most do.

type encoder struct {
	wire.Writer
	last *plan.Job
}

func newEncoder(jobs int) *encoder {
	e := &encoder{last: &plan.Job{}}
	e.Int(jobs)
	return e
}

func (e *encoder) add(name string, jobs plan.Jobs) {
	e.String(name)
	e.Int(len(jobs))
	for _, j := range jobs {
		writeJob(&e.Writer, j, e.last)
		e.last = j
	}
}

// decode yields each source's name and jobs.
func decode(record string) iter.Seq2[string, []plan.Job] {
	return func(yield func(string, []plan.Job) bool) {
		r := wire.NewReader(record)
		rest, last := make([]plan.Job, r.Count()), &plan.Job{}
		for r.More() {
			name := r.String()
			jobs := rest[:min(r.Count(), len(rest))]
			rest = rest[len(jobs):]
			for i := range jobs {
				readJob(r, &jobs[i], last)
				last = &jobs[i]
			}
			if !r.OK() || !yield(name, slices.Clip(jobs)) {
				return
			}
		}
	}
}

func writeJob(w *wire.Writer, j, last *plan.Job) {
	alike := j.Origin == last.Origin && j.Importer == last.Importer && j.Version == last.Version && j.Settings == last.Settings && j.Why == last.Why
	w.Bool(alike)
	if !alike {
		w.Fixed(j.Origin.Tool)
		w.Fixed(j.Origin.Cache)
		w.String(j.Importer)
		w.Uint(uint64(j.Version))
		w.String(j.Settings)
		w.String(j.Why)
	}
	w.String(j.Part)
	if j.Part != "" {
		w.String(j.Format)
	}
	cache.WriteVariant(w, j.Variant)
	w.Bool(j.Tentative)
	w.Uint(uint64(j.Reason))
	w.Raw(j.Content[:])
	cache.WriteOutcome(w, &j.Outcome)
}

func readJob(r *wire.Reader, j, last *plan.Job) {
	j.State = plan.Reused
	if alike := r.Bool(); alike {
		j.Origin = last.Origin
		j.Importer = last.Importer
		j.Version = last.Version
		j.Settings = last.Settings
		j.Why = last.Why
	} else {
		j.Origin = plan.Origin{Tool: r.Fixed(), Cache: r.Fixed()}
		j.Importer = r.String()
		j.Version = uint16(r.Uint())
		j.Settings = r.String()
		j.Why = r.String()
	}
	j.Part = r.String()
	if j.Part != "" {
		j.Format = r.String()
	}
	j.Variant = cache.ReadVariant(r)
	j.Tentative = r.Bool()
	j.Reason = pack.RoleReason(r.Uint())
	r.Raw(j.Content[:])
	cache.ReadOutcome(r, &j.Outcome)
}
