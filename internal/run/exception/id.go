// Package exception names flagged passages, so that a person can excuse one without its text being kept.
package exception

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"time"

	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

// MaxPerSite bounds a site's exceptions, all of which travel with each of its jobs.
const MaxPerSite = 200

// The lengths of an ID's parts, in hex digits.
const (
	siteDigits  = 8
	hashDigits  = 32
	checkDigits = 4
)

var idPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{32}){1,2}-[0-9a-f]{4}$`)

// ID names a passage of a site. Joined by hyphens, it has the site's tag, the passage's hash, the hash of an address
// if the passage is a link, and a checksum that catches a mistyped ID.
type ID string

// Exception is a person's decision that a passage is harmless.
type Exception struct {
	ID ID `json:"passageId"`
	// Site is the registrable domain under which the exception is filed. Its hashes hold for one host only.
	Site      string    `json:"site"`
	Run       string    `json:"runId"`
	AllowedBy string    `json:"allowedBy"`
	AllowedAt time.Time `json:"allowedAt"`
}

// Hash stands for a passage on the host that served it. A name and its www count as one host.
func Hash(servedFrom weburl.URL, passage string) string {
	return digest(scope.PacedHost(servedFrom)+"\n"+passage, hashDigits)
}

// SiteTag is how the IDs start that are filed under a URL's site.
func SiteTag(u weburl.URL) string { return digest(scope.Site(u), siteDigits) }

// NewID returns the ID of one or two hashes, filed under the site of the URL that was asked for.
func NewID(requested weburl.URL, hashes ...string) ID {
	body := SiteTag(requested) + "-" + strings.Join(hashes, "-") + "-"
	return ID(body + digest(body, checkDigits))
}

// Valid reports whether NewID could have made the ID. The other methods need a valid one.
func (id ID) Valid() bool {
	if !idPattern.MatchString(string(id)) {
		return false
	}
	body := string(id[:len(id)-checkDigits])
	return string(id) == body+digest(body, checkDigits)
}

// SiteTag returns the tag of the site under which the ID is filed.
func (id ID) SiteTag() string { return string(id[:siteDigits]) }

// Hashes returns the hashes that the ID excuses.
func (id ID) Hashes() []string {
	parts := strings.Split(string(id), "-")
	return slices.Clip(parts[1 : len(parts)-1])
}

func digest(text string, digits int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:digits]
}
