package project

import (
	"os"
	"path/filepath"

	"github.com/galley/galley/cooker/problem"
)

// CheckOutput refuses a file that a user has asked for, if writing it would
// destroy what the project is built from, or add to it. An export, which is an
// ordinary source, may be a new file under assets/.
func (p *Project) CheckOutput(name string, isExport bool) error {
	_, absent := os.Stat(name)
	refusal := problem.Problem{Path: name, Fix: "write it somewhere else"}
	switch {
	case (absent == nil || !isExport) && isAtOrBelow(name, p.AssetsDir()):
		refusal.Message = "is among the project's sources"
	case isAtOrBelow(name, filepath.Join(p.Root, ConfigName)):
		refusal.Message = "is the project's configuration"
	case isAtOrBelow(name, p.BasePacks()...):
		refusal.Message = "is the base that this mod is built against"
	default:
		return nil
	}
	return refusal
}

// isAtOrBelow sees through links and letter case. Name need not exist.
func isAtOrBelow(name string, places ...string) bool {
	name, _ = filepath.Abs(name)
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			name = resolved
		}
		here, _ := os.Stat(name)
		for _, place := range places {
			if there, err := os.Stat(place); err == nil && os.SameFile(here, there) {
				return true
			}
		}
	}
	return false
}
