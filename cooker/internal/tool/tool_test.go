package tool

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
)

func TestEachBinaryHasItsOwnIdentity(t *testing.T) {
	name := filepath.Join(t.TempDir(), "binary")
	id := strings.Repeat(strings.Repeat("a", 20)+"/", 3) + strings.Repeat("b", 19)
	seen := map[asset.Hash]string{}
	for _, binary := range []string{
		"\xffGo\x00\x00" + id + "1 code", "\xffGo\x00\x00" + id + "2 code", "\xffGo\x00\x00" + id + "2 code, signed",
		`Go build ID: "` + id + `1"`, `Go build ID: "` + id + `2"`,
		`Go build ID: "redacted" one`, `Go build ID: "redacted" two`,
	} {
		if err := os.WriteFile(name, []byte(binary), 0o666); err != nil {
			t.Fatal(err)
		}
		hash, err := identifyBinary(name)
		if err != nil {
			t.Fatal(err)
		}
		if seen[hash] != "" {
			t.Errorf("%q has the identity of %q", binary, seen[hash])
		}
		seen[hash] = binary
	}
}

func TestTheBuildIDIsTheOneThatGoReports(t *testing.T) {
	want, err := exec.Command("go", "tool", "buildid", os.Args[0]).Output()
	if err != nil {
		t.Skip("no go command:", err)
	}
	binary, err := os.ReadFile(os.Args[0])
	if got := regexp.MustCompile(buildIDPattern).Find(binary[:buildIDWithin]); err != nil || !strings.HasSuffix(string(got)+"\n", string(want)) {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
}
