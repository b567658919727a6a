package web

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/explain"
	"baleen/internal/run/seed"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
	"baleen/pkg/weburl"
)

// Each function here says in the form's words what is wrong with a field, or returns "".

func (s *Site) urlMistake(ctx context.Context, typed string) string {
	address, refusal := seed.Check(typed)
	if refusal == nil {
		refusal = s.CheckSeed(ctx, address)
	}
	switch {
	case typed == "":
		return "give the address of the site to crawl"
	case refusal == nil:
		return ""
	case withoutLogin(typed) != typed:
		return "the URL had a user name or password, which was taken out. For a login, use baleen crawl --header"
	case refusal.Code == reason.SecretInURL:
		return explain.Reason(refusal.Code)
	case refusal.Code == reason.UnsupportedScheme:
		return "the URL must start with http:// or https://"
	case refusal.Code == reason.SSRFBlocked:
		return explain.Reason(refusal.Code) + ": " + explain.Rule(refusal.Rule) + rangeOf(refusal.Rule)
	case refusal.Rule == guard.RuleNoSuchHost:
		return "no host has this name: check its spelling"
	}
	return cmp.Or(explain.Rule(refusal.Rule), syntaxMistake(seed.Typed(typed)))
}

// rangeOf names the range of a guard's rule, and the setting that opens it.
func rangeOf(rule string) (words string) {
	if strings.Contains(rule, "/") {
		words = " (" + rule + ")"
	}
	if guard.Openable(rule) {
		words += ". " + strings.TrimSuffix(howToOpen, ".")
	}
	return words
}

var portAtEnd = regexp.MustCompile(`:([^:\]]+)$`)

func syntaxMistake(address string) string {
	authority := weburl.Authority(address)
	if port := portAtEnd.FindStringSubmatch(authority); port != nil {
		if n, err := strconv.ParseUint(port[1], 10, 16); err != nil || n == 0 {
			return "the port, after the colon, must be a number from 1 to 65535"
		}
	}
	switch {
	case !strings.Contains(address, "//") || authority == "" || authority[0] == ':':
		return "the URL has no host: write it as https://docs.example.com/"
	case strings.ContainsAny(authority, " \u00a0"):
		return "the host's name has a space in it: give one URL, without other words"
	}
	return "the host is neither a valid name nor an IP address"
}

// login matches what may be a user name and password, also in a URL that cannot be parsed. A password may hold a
// slash, so after a colon only a port, or an @ that starts a path segment, shows that there is none.
var (
	login      = regexp.MustCompile(`(?s)^(\s*[A-Za-z]+://)?(?:[^/?#]*@|[^/?#]*:[0-9]*[^0-9/?#].*[^/]@)`)
	lateAtSign = regexp.MustCompile(`(?s)^\s*[A-Za-z]+://[^/?#:@]*(?::[0-9]*)?[/?#]`)
)

func withoutLogin(typed string) string {
	if lateAtSign.MatchString(typed) {
		return typed
	}
	return login.ReplaceAllString(typed, "$1")
}

// shownURL is what the form gets back of a typed URL: all but a credential.
func shownURL(typed string) string {
	typed = withoutLogin(typed)
	if _, refusal := seed.Check(typed); refusal != nil && refusal.Code == reason.SecretInURL {
		return ""
	}
	return typed
}

var patternMistakes = map[syntax.ErrorCode]string{
	syntax.ErrMissingParen:          `a ( is never closed. For the character itself, write \(`,
	syntax.ErrUnexpectedParen:       `a ) was never opened. For the character itself, write \)`,
	syntax.ErrMissingBracket:        `a [ is never closed. For the character itself, write \[`,
	syntax.ErrMissingRepeatArgument: `a *, + or ? has nothing before it to repeat. For any text, write .*`,
	syntax.ErrInvalidRepeatOp:       `two of *, + and ? follow each other. For any text, write .*`,
	syntax.ErrInvalidRepeatSize:     `a count in { } is over 1,000, or its bounds are reversed`,
	syntax.ErrInvalidCharRange:      `a range in [ ] runs backwards, or names no class`,
	syntax.ErrTrailingBackslash:     `it ends with a backslash. For the character itself, write \\`,
	syntax.ErrInvalidEscape:         `a backslash stands before a character that it cannot escape`,
	syntax.ErrInvalidPerlOp:         `it cannot look ahead or behind. To leave paths out, use Exclude`,
	syntax.ErrInvalidNamedCapture:   `it cannot look behind, and a group's name must be a word`,
}

func patternMistake(pattern string) string {
	if secrets.InURL(pattern) {
		return "the pattern holds a credential"
	}
	_, err := syntax.Parse(pattern, syntax.Perl)
	if cause, ok := errors.AsType[*syntax.Error](err); ok {
		return "this is no regular expression: " + cmp.Or(patternMistakes[cause.Code], "it is too large or malformed")
	}
	alone := run.Request{URLs: []string{"any"}, Include: []string{pattern}}
	if alone.WithDefaults().Validate() != nil {
		return "the pattern is too large"
	}
	return ""
}

func waitMistake(o run.PageOptions) string {
	_, selector := o.Wait()
	_, notNumber := strconv.ParseFloat(selector, 64)
	switch err := o.Validate(); {
	case err == nil:
		return ""
	case o.Render == run.RenderNever:
		return "only a browser can wait, and no page is to be read in one"
	case selector == "":
		return "the time must be from 0 to " + count(int(run.MaxWait.Seconds())) + " seconds"
	case notNumber == nil:
		return "the time needs a unit, as in 2s or 500ms"
	}
	return "this is neither a time such as 2s nor a CSS selector such as #results"
}

func scheduleMistake(every collection.Schedule) string {
	if every.Validate() == nil {
		return ""
	}
	return `give a period of a minute or more, such as 6h or 7d, or a cron line for days that exist, such as "0 3 * * *"`
}
