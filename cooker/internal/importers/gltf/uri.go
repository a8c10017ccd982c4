package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

func isDataURI(uri string) bool {
	const scheme = "data:"
	return len(uri) >= len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme)
}

// decodeDataURI returns the bytes in a data URI of any media type.
func decodeDataURI(uri string) ([]byte, error) {
	header, content, found := strings.Cut(uri, ",")
	if !found {
		return nil, errors.New("its data URI has no comma")
	}
	if strings.Contains(content, "%") {
		content = unescape(content)
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(content), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI is damaged: %w", err)
	}
	return data, nil
}

// relativePath returns the file that a URI names, relative to the model.
func relativePath(uri string) (string, error) {
	path := strings.ReplaceAll(unescape(uri), `\`, "/")
	first, _, _ := strings.Cut(path, "/")
	// A colon ends a scheme, or a Windows drive.
	if first == "" || strings.HasSuffix(first, ":") {
		return "", fmt.Errorf("%.200q is an absolute path or an address; put the file in the project, and name it relative to the model", uri)
	}
	return path, nil
}

// unescape leaves alone a name such as "100%.png", which was never escaped.
func unescape(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}
