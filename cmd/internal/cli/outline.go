package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// lineWidth is the longest list that is printed on one line.
const lineWidth = 72

// PrintOutline prints JSON objects for a person: a field on each line, in the
// object's own order, and a list that is too long for that an element on each.
// Empty fields are left out.
func PrintOutline(to io.Writer, objects ...json.RawMessage) error {
	w := bufio.NewWriter(to)
	for i, object := range objects {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fields := members(object)
		width := 0
		for _, field := range fields {
			width = max(width, len(field.name)+2)
		}
		for _, field := range fields {
			lines := []string{inline(field.value, false)}
			if len(lines[0]) > lineWidth && field.value[0] == '[' {
				lines = nil
				for _, element := range members(field.value) {
					lines = append(lines, inline(element.value, false))
				}
			}
			if lines[0] != "" {
				fmt.Fprintf(w, "%-*s%s\n", width, field.name, strings.Join(lines, "\n"+strings.Repeat(" ", width)))
			}
		}
	}
	return w.Flush()
}

type member struct {
	name  string
	value json.RawMessage
}

// members splits a valid object or array.
func members(value json.RawMessage) (all []member) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var next member
		if value[0] == '{' {
			key, _ := decoder.Token()
			next.name = Text(strings.ReplaceAll(fmt.Sprint(key), "_", " "))
		}
		err = decoder.Decode(&next.value)
		all = append(all, next)
	}
	return all
}

// inline writes a value on one line, in brackets if it is a list inside another.
func inline(value json.RawMessage, nested bool) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return Text(text)
	}
	if value[0] != '{' && value[0] != '[' {
		return string(value)
	}
	var parts []string
	for _, one := range members(value) {
		if part := inline(one.value, true); part != "" {
			parts = append(parts, strings.TrimPrefix(one.name+" "+part, " "))
		}
	}
	text = strings.Join(parts, ", ")
	if nested && text != "" {
		return "(" + text + ")"
	}
	return text
}
