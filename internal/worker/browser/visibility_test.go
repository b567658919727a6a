package browser

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// In these pages a reader can see each word that starts with "seen", and none that starts with "unseen".
func TestTheBrowserDecidesWhatIsVisible(t *testing.T) {
	pool := newTestPool(t, testConfig(t))
	frame := `<p>seenFrame <a href="next">seenFrameLink</a><p style="color: #fff">unseenInFrame`
	s := &site{files: map[string]string{"/in/frame.html": frame, "/hidden.html": "<p>unseenFrame"}}
	for _, name := range []string{"document", "application", "watermark"} {
		html, err := os.ReadFile("testdata/" + name + ".html")
		if err != nil {
			t.Fatal(err)
		}
		words := string(html)
		doc := read(t, pool, s.page(words))
		if name == "document" {
			words += frame + " unseenFrame"
			wantText(t, doc, "("+origin+"/in/next)")
		}
		for _, word := range regexp.MustCompile(`\b(un)?seen[A-Z]\w*`).FindAllString(words, -1) {
			whole := regexp.MustCompile(`\b` + word + `\b`)
			if whole.Match(doc.Markdown) != strings.HasPrefix(word, "seen") {
				t.Errorf("%s: %s is wrongly kept or left out", name, word)
			}
			if !whole.Match(doc.SecurityText) {
				t.Errorf("%s: %s is not scanned", name, word)
			}
		}
	}
}
