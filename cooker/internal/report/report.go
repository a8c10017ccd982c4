// Package report says what a build did, and what went wrong in it.
package report

import (
	"errors"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
)

// Report is that of package cooker, which documents it.
type Report struct {
	Assets        int            `json:"assets"`
	Cooked        int            `json:"cooked"`
	Cached        int            `json:"cached"`
	Failed        int            `json:"failed"`
	Errors        problem.List   `json:"errors"`
	Warnings      problem.List   `json:"warnings"`
	Notices       problem.List   `json:"notices"`
	Unshipped     map[string]int `json:"unshipped"`
	Copied        int            `json:"copied"`
	NewExtensions []string       `json:"new_extensions"`
	Fetched       int            `json:"fetched,omitempty"`
	FetchedSize   int64          `json:"fetched_size,omitempty"`
	Dir           string         `json:"dir,omitempty"`
	Pack          string         `json:"pack,omitempty"`
	Changed       bool           `json:"changed"`
}

// New returns an empty report, whose lists are [] in JSON and not null.
func New() *Report {
	return &Report{Errors: problem.List{}, Warnings: problem.List{}, Notices: problem.List{}, Unshipped: map[string]int{}, NewExtensions: []string{}}
}

// AddTree counts the files that a scan found.
func (r *Report) AddTree(tree *scan.Tree) {
	for _, folder := range tree.Folders {
		r.Assets += folder.Sources
		if folder.Sources == len(folder.Files) {
			continue
		}
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Unshipped {
				r.Unshipped[strings.ToLower(path.Ext(file.Name))]++
			}
		}
	}
}

// AddTally counts how the sources have fared.
func (r *Report) AddTally(t *Tally) {
	r.Cooked += t.Cooked
	r.Copied += t.Copied
	r.Notices = append(r.Notices, t.foreignNotices()...)
	r.Cached += t.Cached
	r.Failed += t.Failed
	r.Errors = append(r.Errors, t.Failures...)
	r.Warnings = append(r.Warnings, t.Warnings...)
}

// Close adds the error that ended the build, if any, and puts the problems in
// order. It returns the report's errors as one.
func (r *Report) Close(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		err = problem.Problem{Message: err.Error(), Fix: "free some space; `cook gc --max-size 0` empties the cache, and needs none"}
	}
	r.Errors = append(r.Errors, problem.From("", err)...)
	for _, list := range []*problem.List{&r.Errors, &r.Warnings, &r.Notices} {
		list.Sort()
		*list = slices.Compact(*list)
	}
	slices.Sort(r.NewExtensions)
	return r.Errors.Err()
}

// Event is that of package cooker, which documents it.
type Event struct {
	Waiting     bool
	Idle        bool
	Done, Total int
	Cooked      string
}
