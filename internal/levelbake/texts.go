package levelbake

import "github.com/galley/galley/formats/blob"

// Texts builds a level's text section, which has each string once. Its zero value is empty.
type Texts struct {
	Section blob.Texts
	places  map[string]blob.Text
}

// Place returns where a string is, and adds it if it is new.
func (t *Texts) Place(text string) blob.Text {
	place, known := t.places[text]
	if known || text == "" {
		return place
	}
	if t.places == nil {
		t.places = map[string]blob.Text{}
	}
	place = t.Section.Add(text)
	t.places[text] = place
	return place
}
