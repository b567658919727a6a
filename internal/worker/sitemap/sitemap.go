package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// maxToken bounds one line, tag or run of text. A tag's attributes take many times their size in memory.
const maxToken = 2 << 20

// Sitemap reads a urlset, a sitemap index, an RSS or Atom feed or a text file of URLs, gzipped or not.
// A damaged file gives the entries that can be read, with an error. Errors are *reason.Error.
func Sitemap(body []byte, base weburl.URL) (List, error) {
	var source io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte{0x1f, 0x8b}) {
		inflated, err := gzip.NewReader(source)
		if err != nil {
			return List{}, errMalformed()
		}
		source = inflated
	}
	in := &boundedReader{source: source}
	text := bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	c := collector{base: base}
	var err error
	head, _ := text.Peek(text.Size()) // a failure comes again on reading
	if startsWithTag(head) {
		err = c.readXML(text, in)
	} else {
		err = c.readLines(text, in)
	}
	if err != nil && reason.Of(err) == nil {
		err = errMalformed() // the libraries' messages quote the file
	}
	return c.List, err
}

func (c *collector) readLines(text *bufio.Reader, in *boundedReader) error {
	sawOther := false
	for !c.Truncated {
		in.sinceToken = 0
		line, err := text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for entry := range strings.SplitSeq(line, "\r") {
			entry = strings.TrimSpace(entry)
			if isAbsolute(entry) {
				href, _, _ := strings.Cut(entry, "\t") // some files go on with a date
				c.add(&c.Pages, href)
			} else if entry != "" {
				sawOther = true
			}
		}
		if err != nil {
			break
		}
	}
	if sawOther && c.count == 0 {
		return errNotAList()
	}
	return nil
}

// boundedReader fails past MaxBytes in all, or when sinceToken, which its user zeroes at each token, passes maxToken.
type boundedReader struct {
	source            io.Reader
	total, sinceToken int
}

func (r *boundedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.total += n
	r.sinceToken += n
	if r.total > MaxBytes || r.sinceToken > maxToken {
		return 0, errTooLarge()
	}
	return n, err
}
