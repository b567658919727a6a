package main

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestALineOfTheContentThatIsLeftOutCountsAsLost(t *testing.T) {
	const page = `<link rel=stylesheet href=a.css><main><h1>Tides</h1><p>The tide turns twice a day.</main>` +
		`<footer><p>This footer is not content at all.<p class=off>Nobody gets to see this line.</footer>`
	files := fstest.MapFS{"a.html": {Data: []byte(page)}, "a.css": {Data: []byte(".off{display:none}")}}
	c, err := newManual(files, "main, footer").compare("a.html")
	if err != nil || !slices.Equal(c.lost, []string{"This footer is not content at all."}) || c.extra != nil {
		t.Errorf("got %+v, %v", c, err)
	}
	if c, err := newManual(files, "#none").compare("a.html"); c != nil || err != nil {
		t.Errorf("a page without the content gave %+v, %v", c, err)
	}
}
