package worker

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"baleen/internal/bus/message"
	"baleen/internal/run/exception"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

const (
	// maxPassageBytes is the most that a person is asked to read and allow at once. Of a longer passage they get
	// excerptBytes.
	maxPassageBytes = 32 << 10
	excerptBytes    = 1 << 10
	// These keep a page's review within one NATS message, even if JSON escapes every byte.
	maxReviewBytes    = 128 << 10
	maxReviewPassages = 300
)

// urlPassword matches the password in a URL, after what stands before it. A longer one could be the flagged
// sentence itself, which the reviewer must see.
var urlPassword = regexp.MustCompile(`(//[^\s/?#"':]*:)[^\s/?#"]{1,64}@`)

// review answers a reviewer's job with a page's flagged passages, and nothing else of the page.
func (j *jobRun) review(ctx context.Context, response *fetch.Response, doc *extract.Document) *message.Result {
	res := &message.Result{}
	recordResponse(res, response)
	scanner := verdict.Excusing{Scanner: j.scanner, Policy: j.job.Policy, Excused: j.exceptionsAt(response.URL).excuse}
	flagged, complete, err := verdict.Review(ctx, scanner, doc.SecurityText)
	if err != nil {
		res.Record.Decision = verdict.Block
		res.Record.Refuse(reason.New(reason.ScannerFailure, ""))
		return res
	}
	res.Record.Decision = verdict.Block
	if complete && len(flagged) == 0 {
		res.Record.Decision = verdict.Safe
		if doc.Unusable != "" { // so that the page's Markdown address is tried, as it was in the run
			res.Record.Refuse(reason.New(doc.Unusable, ""))
		}
	}

	res.Review = &message.PageReview{Incomplete: !complete}
	size := 0
	for _, group := range groupLinks(flagged) {
		passage := j.passageOf(response, group)
		size += len(passage.Text) + len(passage.Address)
		if size > maxReviewBytes || len(res.Review.Passages) == maxReviewPassages {
			res.Review.Incomplete = true
			break
		}
		res.Review.Passages = append(res.Review.Passages, passage)
	}
	return res
}

// passageOf describes one flagged passage, or a link's text and address.
func (j *jobRun) passageOf(response *fetch.Response, group []verdict.Flagged) (p exception.Passage) {
	var hashes, texts []string
	for _, f := range group {
		redacted, _ := j.redact([]byte(f.Text)) // hidden text has not been redacted yet
		texts = append(texts, urlPassword.ReplaceAllString(string(redacted), "${1}REDACTED-password@"))
		hashes = append(hashes, exception.Hash(response.URL, f.Passage))
		part := exception.Passage{FindingID: f.Finding.ID, Detector: f.Finding.Detector, Severity: f.Finding.Severity}
		for _, place := range f.Places {
			part.Where = append(part.Where, string(place))
		}
		p.Merge(&part)
	}
	p.Text, p.Address = texts[0], strings.Join(texts[1:], "")
	if len(p.Text)+len(p.Address) > maxPassageBytes {
		p.Text = strings.ToValidUTF8(p.Text[:min(len(p.Text), excerptBytes)], "") + "…"
		p.Address = ""
		return p
	}
	p.ID = exception.NewID(j.url, hashes...)
	return p
}

// groupLinks puts each flagged address after the shortest flagged text that it spells, if there is one. A link
// whose address repeats its words is one decision for a reviewer, who is shown both.
func groupLinks(flagged []verdict.Flagged) (groups [][]verdict.Flagged) {
	var addresses []verdict.Flagged
	var textWords []map[string]bool
	for _, f := range flagged {
		if f.IsAddress {
			addresses = append(addresses, f)
			continue
		}
		groups = append(groups, []verdict.Flagged{f})
		textWords = append(textWords, wordsOf(f.Passage))
	}
	for _, address := range addresses {
		slug, best := slugWords(address.Passage), -1
		for i, words := range textWords {
			isShorter := best < 0 || len(groups[i][0].Passage) < len(groups[best][0].Passage)
			if len(groups[i]) == 1 && isShorter && hasMost(words, slug) {
				best = i
			}
		}
		if best < 0 {
			groups = append(groups, []verdict.Flagged{address})
		} else {
			groups[best] = append(groups[best], address)
		}
	}
	return groups
}

// slugWords returns the words in the last segment of an address's path.
func slugWords(address string) map[string]bool {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return wordsOf(path.Base(u.Path))
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		words[word] = true
	}
	return words
}

func hasMost(words, wanted map[string]bool) bool {
	shared := 0
	for word := range wanted {
		if words[word] {
			shared++
		}
	}
	return 2*shared > len(wanted)
}
