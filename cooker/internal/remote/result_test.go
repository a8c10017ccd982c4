package remote

import (
	"reflect"
	"testing"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

func sampleResult() *result {
	return &result{
		Record:  store.Record{Value: []byte("value"), Objects: []asset.Hash{{1}, {2}}},
		digests: []digest{{[32]byte{3}, 300}, {[32]byte{4}, 0}},
	}
}

func TestAResultSurvivesWhatAServerAddsAndNothingElse(t *testing.T) {
	const executionMetadataField = 9
	key := store.Key{7}
	message := sampleResult().encode(key)
	got, err := decodeResult(key, appendField(message, executionMetadataField, []byte("\x0a\x01w")))
	if err != nil || !reflect.DeepEqual(got, sampleResult()) {
		t.Errorf("%+v, %v", got, err)
	}
	if _, err := decodeResult(store.Key{8}, message); err == nil {
		t.Error("the result serves another key")
	}
	for size := range message {
		if _, err := decodeResult(key, message[:size]); err == nil {
			t.Errorf("%d of %d bytes are taken for a result", size, len(message))
		}
	}
}

func FuzzResult(f *testing.F) {
	f.Add(sampleResult().encode(store.Key{}))
	f.Fuzz(func(t *testing.T, message []byte) {
		if got, err := decodeResult(store.Key{}, message); err == nil && !reflect.DeepEqual(got.Record, sampleResult().Record) {
			t.Errorf("a forged record passed: %+v", got)
		}
	})
}
