package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	register(benchmark{name: "noop", about: "a build with nothing to do, and one small edit, beside ninja", run: benchNoop})
}

const filesPerFolder = 100

func benchNoop(h *harness) error {
	ninja, _ := h.peer("ninja")
	for _, sources := range []int{10_000, 100_000} {
		if err := raceNoop(h, ninja, sources); err != nil {
			return err
		}
	}
	return nil
}

func noopSource(i int) string {
	return fmt.Sprintf("assets/folder%04d/file%06d.txt", i/filesPerFolder, i)
}

func raceNoop(h *harness, ninja string, sources int) error {
	project, err := h.folder()
	if err != nil {
		return err
	}
	if err := writeNoopTree(project, sources); err != nil {
		return err
	}
	build := func() (timing, error) {
		command, err := h.cook(project, "build")
		if err != nil {
			return timing{}, err
		}
		return timeCommand(command)
	}
	edits := 0
	edit := func() (timing, error) {
		edits++
		if err := os.WriteFile(filepath.Join(project, noopSource(edits*7919%sources)), fmt.Append(nil, "edit ", edits), 0o666); err != nil {
			return timing{}, err
		}
		return build()
	}
	peer := func() (timing, error) { return timing{}, nil }
	if ninja != "" {
		// The peer has a tree of its own, which no edit touches.
		peerProject, err := h.folder()
		if err == nil {
			err = prepareNinja(ninja, peerProject, sources)
		}
		if err != nil {
			return err
		}
		peer = func() (timing, error) { return timeNinja(ninja, peerProject) }
	}
	cold, err := build()
	if err != nil {
		return err
	}
	times, err := h.race(build, peer, edit)
	if err != nil {
		return err
	}
	printRatio(fmt.Sprintf("%d sources, first build", sources), cold.wall, "", 0)
	printRatio(fmt.Sprintf("%d sources, nothing to do", sources), times[0].wall, "ninja", times[1].wall)
	fmt.Printf("  %-44s galley %s   %.2f times that\n", fmt.Sprintf("%d sources, one edit", sources), brief(times[2].wall), float64(times[2].wall)/float64(times[0].wall))
	return nil
}

func writeNoopTree(project string, sources int) error {
	for i := range sources {
		if err := writeNew(filepath.Join(project, noopSource(i)), i%filesPerFolder == 0, fmt.Sprintln("source", i)); err != nil {
			return err
		}
	}
	return nil
}

func writeNew(name string, newFolder bool, content string) error {
	if newFolder {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
	}
	return os.WriteFile(name, []byte(content), 0o666)
}

// prepareNinja gives ninja one copying edge for each source, and has it run them all.
func prepareNinja(ninja, project string, sources int) error {
	if err := writeNoopTree(project, sources); err != nil {
		return err
	}
	var manifest strings.Builder
	manifest.WriteString("rule copy\n  command = exec cp $in $out\n")
	for i := range sources {
		fmt.Fprintf(&manifest, "build out/%s: copy %[1]s\n", noopSource(i))
	}
	if err := writeNew(filepath.Join(project, "build.ninja"), false, manifest.String()); err != nil {
		return err
	}
	_, err := timeNinja(ninja, project)
	return err
}

func timeNinja(ninja, project string) (timing, error) {
	return timeCommand(exec.Command(ninja, "-C", project))
}
