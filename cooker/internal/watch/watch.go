// Package watch builds a project again after each change.
//
// It wraps a build at two places. Around identity, it takes nothing for deleted,
// and goes on with what is beyond doubt where a build would stop. Before publish,
// it adds the last good blobs of whatever failed or is missing, so that one
// failure does not hold back the rest.
package watch

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/project"
)

// Watch builds now and after each change, until ctx ends, and calls built with
// each report that is news.
func Watch(ctx context.Context, options pipeline.Options, built func(*report.Report, time.Duration)) error {
	root, err := project.FindRoot(options.Dir)
	if err != nil {
		return err
	}
	options.Dir = root
	w := &watcher{root: root}
	defer w.close()
	var news news
	guard := newGitGuard(root)
	for ctx.Err() == nil {
		if _, err := w.add(root); err != nil {
			return err
		}
		start := time.Now()
		result, folders := build(ctx, options, guard)
		options.Tell(report.Event{Idle: true})
		if ctx.Err() == nil && news.has(result, guard.holding) {
			built(result, time.Since(start))
		}
		added, err := w.add(folders...)
		if err != nil {
			return err
		}
		// A file may have come into a folder between its scan and its watch.
		if !added {
			waiting, stop := guard.untilIdle(ctx)
			w.wait(waiting)
			stop()
		}
	}
	return ctx.Err()
}

// news drops the report of a build that changed nothing, such as the one that
// follows the cooker's own writing of an assets.toml.
type news struct {
	reported bool
	problems string
	holding  bool
}

func (n *news) has(result *report.Report, holding bool) bool {
	before := *n
	*n = news{reported: true, problems: result.Errors.Error() + result.Warnings.Error(), holding: holding}
	return *n != before || result.Changed || result.Cooked > 0
}

// Build is one build of a watch, of the project whose root is options.Dir. It
// also returns each folder on disk in which a change may matter.
func Build(ctx context.Context, options pipeline.Options) (result *report.Report, folders []string) {
	return build(ctx, options, newGitGuard(options.Dir))
}

func build(ctx context.Context, options pipeline.Options, guard *gitGuard) (result *report.Report, folders []string) {
	options.Ask = nil
	// It never looks for a project further up, as it might while a checkout replaces assets/.
	result, _ = pipeline.RunWith(ctx, project.Open, options, func(s *pipeline.Session) error {
		for _, name := range s.Project.BasePacks() {
			folders = append(folders, filepath.Dir(name), name) // A base may be a build folder.
		}
		_, err := s.Repeat(func() (*pipeline.Pass, error) {
			pass, err := cookAndPublish(ctx, s, guard)
			folders = appendFolders(folders, pass)
			return pass, err
		})
		return err
	})
	return result, folders
}

func cookAndPublish(ctx context.Context, s *pipeline.Session, guard *gitGuard) (*pipeline.Pass, error) {
	s.KeepMissing = true
	guard.startPass()
	pass, err := s.Cook(ctx, guard.identify)
	if err != nil {
		return pass, err
	}
	if guard.holding && guard.busy() {
		s.Report.Notices = append(s.Report.Notices, waitingForGit)
	}
	if pass.Index != nil {
		pass.Index.Items = append(pass.Index.Items, lastGood(s, pass, guard.holding || len(pass.Doubts) > 0)...)
	}
	return pass, s.Publish(ctx, pass)
}

// identify writes no tombstone, since a slow save or a checkout looks like a
// deletion. What a build would stop for becomes a doubt. While git is at work it
// writes nothing at all, and what would have to be written waits.
func (g *gitGuard) identify(tree *scan.Tree, options identity.Options) (pipeline.IDs, error) {
	options.KeepMissing = true
	interfered := g.interfered(tree.Repositories) && !options.Frozen
	if interfered {
		options.Frozen = true
		options.Preview = true
	}
	ids, err := pipeline.Identify(tree, options)
	if errors.Is(err, scan.ErrChanged) {
		return ids, err
	}
	g.holding = interfered && (err != nil || len(ids.Catalog.Pending) > 0)
	if err != nil || g.holding {
		ids = pipeline.IDs{Catalog: identity.Hold(tree, options), Save: func() error { return nil }, Doubts: problem.From("", err)}
	}
	ids.Away = awayIn(tree, options.Project)
	return ids, nil
}

// awayIn returns the test of whether a folder has lost its assets.toml, or is gone
// with it, as during a checkout. Nothing in the tree then says what it held.
func awayIn(tree *scan.Tree, p *project.Project) func(folderPath string) bool {
	return func(folderPath string) bool {
		present := tree.Folder(folderPath)
		return (present == nil || present.Sidecar == nil) && !p.Config.Ignore.Match(folderPath)
	}
}

func appendFolders(folders []string, pass *pipeline.Pass) []string {
	if pass.Tree != nil {
		for _, scanned := range pass.Tree.Folders {
			folders = append(folders, scanned.Dir)
		}
		folders = append(folders, pass.Tree.LinkedInto...)
	}
	if pass.Inputs != nil {
		folders = append(folders, pass.Inputs.Outside()...)
	}
	return folders
}
