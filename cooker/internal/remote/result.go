package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// The fields that are used of the Remote Execution API's messages.
const (
	outputFilesField = 2 // of ActionResult
	stdoutRawField   = 5
	pathField        = 1 // of OutputFile
	digestField      = 2
	hashField        = 1 // of Digest
	sizeField        = 2
)

// result is a record as an ActionResult. Its output files are the objects, each
// with its BLAKE3 hash as its path. Its standard output is a checksum, and then
// the record's value.
type result struct {
	store.Record
	// digests are the server's names for the objects.
	digests []digest
}

type digest struct {
	hash [sha256.Size]byte
	size int64
}

func (d digest) path() string { return "cas/" + hex.EncodeToString(d.hash[:]) }

func recordPath(key store.Key) string { return "ac/" + hex.EncodeToString(key[:]) }

// checksum ties a value to its key and its objects.
func checksum(key store.Key, record store.Record) []byte {
	covered := slices.Concat(key[:], record.Value)
	for _, object := range record.Objects {
		covered = append(covered, object[:]...)
	}
	sum := asset.Sum(covered)
	return sum[:]
}

func (r *result) encode(key store.Key) (message []byte) {
	for i, d := range r.digests {
		named := appendField(nil, hashField, hex.AppendEncode(nil, d.hash[:]))
		named = protowire.AppendTag(named, sizeField, protowire.VarintType)
		named = protowire.AppendVarint(named, uint64(d.size))
		file := appendField(nil, pathField, hex.AppendEncode(nil, r.Objects[i][:]))
		file = appendField(file, digestField, named)
		message = appendField(message, outputFilesField, file)
	}
	return appendField(message, stdoutRawField, append(checksum(key, r.Record), r.Value...))
}

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// decodeResult passes over the fields that a server adds.
func decodeResult(key store.Key, message []byte) (*result, error) {
	var r result
	for file := range fields(message, outputFilesField, protowire.BytesType) {
		var object asset.Hash
		var d digest
		named := field(file, digestField, protowire.BytesType)
		size, _ := protowire.ConsumeVarint(field(named, sizeField, protowire.VarintType))
		if size > maxObjectSize || !unhex(object[:], field(file, pathField, protowire.BytesType)) || !unhex(d.hash[:], field(named, hashField, protowire.BytesType)) {
			return nil, errCorrupt
		}
		d.size = int64(size)
		r.Objects = append(r.Objects, object)
		r.digests = append(r.digests, d)
	}
	const sumSize = len(asset.Hash{})
	output := field(message, stdoutRawField, protowire.BytesType)
	if len(output) < sumSize {
		return nil, errCorrupt
	}
	r.Value = output[sumSize:]
	if !slices.Equal(checksum(key, r.Record), output[:sumSize]) {
		return nil, errCorrupt
	}
	return &r, nil
}

func unhex(hash, text []byte) bool {
	if len(text) != hex.EncodedLen(len(hash)) {
		return false
	}
	_, err := hex.Decode(hash, text)
	return err == nil
}

// fields yields each value of one field. It stops where the message is
// malformed, which the checksum then shows.
func fields(message []byte, number protowire.Number, of protowire.Type) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := message; len(rest) > 0; {
			found, foundType, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			value := rest[tagSize:size]
			rest = rest[size:]
			if foundType == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if found == number && foundType == of && !yield(value) {
				return
			}
		}
	}
}

// field returns the last value of a field, or nil.
func field(message []byte, number protowire.Number, of protowire.Type) (last []byte) {
	for value := range fields(message, number, of) {
		last = value
	}
	return last
}
