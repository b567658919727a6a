package scope

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"baleen/pkg/weburl"
)

// Filter is a run's include and exclude patterns.
type Filter struct {
	include, exclude []*regexp.Regexp
	pathOnly         bool
}

// NewFilter compiles the patterns. With pathOnly they do not see a URL's query.
func NewFilter(include, exclude []string, pathOnly bool) (f Filter, err error) {
	f.pathOnly = pathOnly
	f.include, err = compile("include", include)
	if err != nil {
		return f, err
	}
	f.exclude, err = compile("exclude", exclude)
	return f, err
}

func compile(name string, patterns []string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s takes a regular expression: %w", name, err)
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}

// Allows matches the path, query and route of u, both as sent and with percent escapes decoded.
func (f Filter) Allows(u weburl.URL) bool {
	sent := u.RequestURI()
	if f.pathOnly {
		sent = u.Path()
	}
	sent += u.Route()
	decoded, err := url.PathUnescape(sent)
	matches := func(re *regexp.Regexp) bool {
		return re.MatchString(sent) || err == nil && decoded != sent && re.MatchString(decoded)
	}
	return (len(f.include) == 0 || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches)
}
