package pack

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/galley/galley/formats/asset"
)

// Header is what an index says about itself.
type Header struct {
	Profile string
	// Manifest is set for a mod.
	Manifest *Manifest
	// Base is set for a patch: the Digest of what it applies to.
	Base asset.Hash
	// Digest is that of a pack's items, which Write fills in. A patch has the
	// digest of the pack that it turns its base into.
	Digest asset.Hash
	// Segments names the data files of one index part of a build folder.
	Segments []asset.Hash
}

// Manifest names a mod and places it among others.
type Manifest struct {
	ID      string `json:"id"`
	Version string `json:"version"`
	// Requires, After and Conflicts hold what ParseDependency reads.
	Requires  []string `json:"requires,omitempty"`
	After     []string `json:"after,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
}

const modIDPattern = `[\pL\pN_][\pL\pM\pN_.-]*`

// Check returns an error that names the first malformed field.
func (m *Manifest) Check() error {
	if err := cmp.Or(CheckModID(m.ID), CheckModVersion(m.Version)); err != nil {
		return err
	}
	for _, list := range [][]string{m.Requires, m.After, m.Conflicts} {
		for _, text := range list {
			if _, err := ParseDependency(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckModID returns an error unless id may name a mod.
func CheckModID(id string) error {
	if self, err := ParseDependency(id); err != nil || self.ID != id {
		return fmt.Errorf(`mod id %q must be letters, digits, ".", "-" and "_"`, id)
	}
	return nil
}

// CheckModVersion returns an error unless version may be a mod's.
func CheckModVersion(version string) error {
	if _, err := semver.NewVersion(version); err != nil {
		return fmt.Errorf(`%q is not a version such as "1.2.0"`, version)
	}
	return nil
}

// Dependency names another mod, and the versions of it that are meant.
type Dependency struct {
	ID       string
	text     string // of versions
	versions *semver.Constraints
}

// dependencySyntax is compiled on first use, as that takes half a millisecond.
var dependencySyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(` + modIDPattern + `)\s*@?\s*(.*?)\s*$`) })

// ParseDependency reads a mod's id and an optional range of versions, such as
// "winter" or "winter >=1.2, <2".
func ParseDependency(text string) (Dependency, error) {
	if len(text) > MaxPath {
		return Dependency{}, fmt.Errorf("%.40q is past the limit of %d bytes", text, MaxPath)
	}
	malformed := func() error {
		return fmt.Errorf(`%q is not a mod's id with an optional range of versions, such as "winter >=1.2, <2"`, text)
	}
	match := dependencySyntax().FindStringSubmatch(text)
	if match == nil {
		return Dependency{}, malformed()
	}
	dependency := Dependency{ID: match[1], text: match[2]}
	if dependency.text != "" {
		var err error
		if dependency.versions, err = semver.NewConstraint(dependency.text); err != nil {
			return Dependency{}, malformed()
		}
		dependency.versions.IncludePrerelease = true
	}
	return dependency, nil
}

// String returns the form that a Manifest holds: the id, and the range after a space.
func (d Dependency) String() string { return strings.TrimSpace(d.ID + " " + d.text) }

// Matches reports whether a mod is the one meant, in a version that is meant.
func (d Dependency) Matches(mod *Manifest) bool {
	if !asset.SamePath(d.ID, mod.ID) {
		return false
	}
	version, err := semver.NewVersion(mod.Version)
	return d.versions == nil || err == nil && d.versions.Check(version)
}
