package cooker

import (
	"reflect"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/identity"
)

func TestEveryOptionReachesTheBuild(t *testing.T) {
	var asked Question
	options := Options{
		Dir: "game", Profile: "low", Jobs: 1, Memory: 1, CacheDir: "cache", Importers: []importer.Importer{nil},
		Frozen: true, Strict: true, Check: true, LFS: true, Remote: new(Remote), RemoteWrite: true, Shard: Shard{1, 2},
		Progress: func(Event) {}, Trace: NewTimeline(),
		Ask: func(question Question) (string, error) {
			asked = question
			return question.Candidates[0], nil
		},
	}
	internal := options.internal()
	for field := range reflect.TypeFor[Options]().Fields() {
		if passed := reflect.ValueOf(internal).FieldByName(field.Name); !passed.IsValid() || passed.IsZero() {
			t.Errorf("%s is dropped", field.Name)
		}
	}
	answer, err := internal.Ask(identity.Question{Path: "a.png", Candidates: []string{"b.png"}})
	if answer != "b.png" || err != nil || asked.Path != "a.png" || asked.Summary != "is missing, and may have become assets/b.png" {
		t.Errorf("%+v was answered with %q, %v", asked, answer, err)
	}
}
