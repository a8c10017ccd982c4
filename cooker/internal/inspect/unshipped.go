package inspect

import (
	"context"

	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/scan"
)

// Unshipped lists the files that a build would leave out.
func Unshipped(ctx context.Context, options pipeline.Options) (files []scan.LeftOut, err error) {
	options.RecallPointers = true
	_, err = pipeline.Run(ctx, options, func(s *pipeline.Session) error {
		if err := s.OpenBase(); err != nil {
			return err
		}
		tree, err := scan.Scan(ctx, s.Project, s.ScanOptions())
		if err == nil {
			files = tree.LeftOut()
		}
		return err
	})
	return files, err
}
