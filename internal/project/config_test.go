package project_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/internal/project"
)

const sample = `# Größe
ignore = ["wip"]
cache_size = "1.5 GB"

[profiles.low]
max_size = 512

[mod]
id = "winter"
version = "1.2.0"
base = ['..\game.pak']
requires = { snow = ">=2" }
`

var schema = settings.Schema{{Name: "texture.max_size", Type: settings.Int, Max: 16384}}

func ExampleParseConfig() {
	config, _ := project.ParseConfig([]byte(sample))
	overrides, _ := config.Profile("low", schema)
	fmt.Println(config.Ignore.Match("props/WIP/oak.glb"), config.CacheSize, config.Mod.Requires, overrides.Int("texture.max_size"))
	// Output: true 1500000000 [snow >=2] 512
}

func TestSavedFormsReadAlike(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{"\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), wide, strings.TrimSpace(sample)} {
		if config, err := project.ParseConfig([]byte(text)); err != nil || config.Mod.ID != "winter" || config.CacheSize != 1.5e9 {
			t.Errorf("%q: %+v, %v", text, config, err)
		}
	}
}

func TestAModsNamesMayBeInAnyScript(t *testing.T) {
	config, err := project.ParseConfig([]byte("[mod]\nid = 'зима'\nversion = '1.0'\nbase = 'a'\nafter = [' 雪@>=1 ', 'größe']"))
	if err != nil || fmt.Sprintf("%s %q", config.Mod.ID, config.Mod.After) != `зима ["雪 >=1" "größe"]` {
		t.Errorf("%+v, %v", config.Mod, err)
	}
}

func TestAFaultInAnyProfileIsAnError(t *testing.T) {
	config, _ := project.ParseConfig([]byte("[profiles.high]\nmaxsize = 1"))
	if _, err := config.Profile(project.DefaultProfile, schema); err == nil || !strings.HasPrefix(err.Error(), `cook.toml:2: unknown setting "maxsize"`) {
		t.Errorf("got %v", err)
	}
}

func TestFaultsHaveTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nversion = 2":                              "cook.toml:2: version 2 needs a newer cook",
		"\n[profile.low]":                            `cook.toml:2: unknown key "profile"; did you mean "profiles"`,
		"[profiles.'../x']":                          "cook.toml:1: profile name",
		"raw = [1]":                                  "cook.toml:1: each element must be a string",
		`ignore = ["wip\temp"]`:                      "write folders with /",
		"ignore = ['!keep']":                         "cannot be negated",
		"[mod]\nid = 'a'":                            "needs an id, a version and a base",
		"[mod]\nversion = 1.0":                       `cook.toml:2: "version" must be a string`,
		"[mod]\nafter = ['my other mod']":            `cook.toml:2: "my other mod" is not a mod's id`,
		"\n\nraw = [":                                "cook.toml:3:",
		"\n# Gr\xf6\xdfe":                            "line 2 is not UTF-8",
		"a = " + strings.Repeat("{a=", 100_000):      "nested deeper than the limit",
		strings.Repeat("a.", 100_000) + "a = 1":      "nested deeper than the limit",
		strings.Repeat("#", project.MaxConfigSize+1): "larger than the limit",
	} {
		if _, err := project.ParseConfig([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := project.ParseConfig(data); err != nil && !strings.HasPrefix(err.Error(), project.ConfigName) {
			t.Errorf("an error with no place: %v", err)
		}
	})
}
