package markup

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/sectext"
)

// outline spells a tree. It leaves out white space, which a table gives up along with misplaced text.
func outline(b *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		b.WriteString(strings.Join(strings.Fields(n.Data), ""))
		return
	}
	var attrs []string
	for _, a := range n.Attr {
		attrs = append(attrs, fmt.Sprintf("%s=%q", strings.ToLower(a.Key), a.Val))
	}
	slices.Sort(attrs)
	fmt.Fprintf(b, "<%s:%s %d %s>", n.Namespace, n.Data, n.DataAtom, attrs)
	for c := range n.ChildNodes() {
		outline(b, c)
	}
	b.WriteString("</>")
}

var (
	nestings = []string{
		"ul li", "dl dd", "dl dt", "li p", "div p", "select li", "svg g path", "svg text",
		"tr td", "table tr td", "table tbody tr td", "table thead tr th", "table colgroup col", "table div",
	}
	textless = []string{"<!---->", "<script></script>", "<style></style>", "<iframe></iframe>", "<hr>", "<path/>"}
)

// nest puts each of some elements in the one before it, once or twice. It leaves some end tags out.
func nest(random *rand.Rand, names []string, depth int) string {
	if len(names) == 0 {
		return soup(random, depth-1)
	}
	var b strings.Builder
	for range 1 + random.IntN(5)/4 {
		b.WriteString("<" + names[0] + ">" + nest(random, names[1:], depth))
		if random.IntN(6) > 0 {
			b.WriteString("</" + names[0] + ">")
		}
	}
	return b.String()
}

func soup(random *rand.Rand, depth int) string {
	names := strings.Fields(`span span a a a b code em i SPAN A p div div ul li table tr td
		dl dd dt h1 h2 pre img br tbody th section label x-y X-y form hr object nobr caption colgroup select option
		svg math mi foreignObject annotation-xml template button font input br body head frameset x-y
		path g text u thead col details summary source meta link`)
	attrs := []string{
		"",
		"",
		"",
		" hidden",
		" class=a",
		` CLASS="b c" id='d'`,
		" id=a id=b",
		` href="?a&amp;b&#62;"`,
		` href="?a&copy=1&notit;"`,
		` title="a>b"`,
		" title='\r\n'",
		" a\x00=\x00",
		" É=é",
		" type=hidden",
		" color=red",
		" encoding=text/html",
		" xlink:href=a",
		" a=b/",
		"/",
		" = a =\n'b'c",
	}
	texts := []string{"x", "y z", " ", "\n", "\r", "&amp;", "&am", "p;", "&#255;", "&#1;", "a\x00", "< ", ">", "é",
		"\n a text that is long enough &amp; more &am", strings.Repeat("&#32;", 9), strings.Repeat(" ", 30)}
	var b strings.Builder
	for range random.IntN(4) {
		name := names[random.IntN(1+random.IntN(len(names)))]
		start, end := "<"+name+attrs[random.IntN(len(attrs))]+">", "</"+name+">"
		switch n := random.IntN(16); {
		case n < 3 || depth == 0:
			b.WriteString(texts[random.IntN(len(texts))])
		case n == 3:
			b.WriteString(start)
		case n == 4:
			b.WriteString(end)
		case n == 5:
			b.WriteString(nest(random, strings.Fields(nestings[random.IntN(len(nestings))]), depth))
		case n == 6:
			b.WriteString(textless[random.IntN(len(textless))])
		default:
			b.WriteString(start + soup(random, depth-1) + end)
		}
	}
	return b.String()
}

func TestTheTreeIsTheOneThatTheParserBuildsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var parser Parser
	var sec sectext.Builder
	sources := []string{
		// The fourth of a kind makes the parser forget the first, whose end tag then leaves z hidden.
		"<b hidden><div><b hidden><b hidden><b hidden></b></b></b></b>z",
		"<b hidden><div><b hidden ><b  hidden><b HIDDEN=''></b></b></b></b>z",
		"<u hidden><u hidden><u hidden><table></u></u></u></table><div><u hidden></u></u></u></u>z",
	}
	for range 10000 {
		sources = append(sources, soup(random, 4)+soup(random, 4))
	}
	for _, src := range sources {
		root, err := html.Parse(strings.NewReader(src))
		if err != nil {
			continue
		}
		sec.Reset(nil)
		page, err := parser.Parse(src, Options{MaxNodes: 1_000_000}, &sec)
		if err != nil {
			t.Fatalf("%q: %v", src, err)
		}
		var got, want strings.Builder
		outline(&got, page.Root)
		if outline(&want, root); got.String() != want.String() {
			t.Fatalf("%q\n got %q\nwant %q", src, &got, &want)
		}
	}
}

func TestAPageCannotWriteTheMarks(t *testing.T) {
	var sec sectext.Builder
	sec.Reset(nil)
	page, err := new(Parser).Parse("<p hidden \xfe9 hidden>\xffb \xfe9>a\xff/b>\xfd9\xfd", Options{MaxNodes: 100}, &sec)
	if err != nil {
		t.Fatal(err)
	}
	if p := page.Root.FirstChild.LastChild.FirstChild; len(p.Attr) != 2 ||
		p.FirstChild.Data != "\ufffdb \ufffd9>a\ufffd/b>\ufffd9\ufffd" {
		t.Errorf("got %+v with %+v", p, p.FirstChild)
	}
}

func TestTheParserIsSparedWellFormedElementsAndTheirTextIsTheSame(t *testing.T) {
	const src = "<div id=a><ul><li><a href=b>c &amp; d</a> <br></li></ul><pre>\r\n e\r\n\n<i>f</i></pre>" +
		"<table> <tr><td><p>g<p>h<hr></td></tr> </table><ol><li>i <li>j</ol>" +
		"<button><svg><path d=k /></svg></button><script></script></div>"
	var parser Parser
	var sec sectext.Builder
	sec.Reset(nil)
	page, err := parser.Parse(src, Options{MaxNodes: 100}, &sec)
	if err != nil {
		t.Fatal(err)
	}
	var got, want strings.Builder
	root, _ := html.Parse(strings.NewReader(src))
	if html.Render(&got, page.Root) != nil || html.Render(&want, root) != nil || got.String() != want.String() {
		t.Errorf("got %q, want %q", &got, &want)
	}
	if tags := strings.Count(string(parser.marked), "<"); tags != 2 {
		t.Errorf("the parser read %q", parser.marked)
	}
}
