package run

import (
	"bytes"
	"strconv"
	"time"
)

// SamePage says whether an object is the record's page, from this fetch or from an earlier one that gave the same.
func (r *Record) SamePage(page []byte) bool {
	if _, exact := DecodePage(r, page); exact {
		return true
	}
	earlier := *r
	earlier.Stale = nil
	earlier.SourceHash = frontMatterValue(page, "sourceHash")
	earlier.RetrievedAt, _ = time.Parse(time.RFC3339, frontMatterValue(page, "retrievedAt")) // or it will not match
	_, same := DecodePage(&earlier, page)
	return same
}

func frontMatterValue(page []byte, name string) string {
	_, rest, _ := bytes.Cut(page, []byte("\n"+name+": "))
	quoted, _, _ := bytes.Cut(rest, []byte("\n"))
	value, _ := strconv.Unquote(string(quoted))
	return value
}
