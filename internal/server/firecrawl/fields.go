package firecrawl

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/server/middleware"
)

const maxProblems, maxEchoedName = 10, 40

// fields is a JSON object whose members are taken one by one. Whatever is left over is a problem,
// so no option goes unheeded by accident.
type fields struct {
	left     map[string]json.RawMessage
	problems *[]string
}

func readFields(r *http.Request) (fields, error) {
	f := fields{problems: new([]string)}
	data, _ := io.ReadAll(r.Body) // the chain has it in memory
	members, err := middleware.DecodeObject(data)
	if err != nil {
		return f, apierr.Errorf(apierr.Invalid, "the body must be a JSON object in UTF-8")
	}
	f.left = members
	f.ignore("origin", "integration", "auditMetadata")
	f.refuse("Baleen stores each page that it accepts", "zeroDataRetention")
	f.refuse("the operator sets what Baleen's guard and scan let through", "threatProtection")
	return f, nil
}

func (f fields) problem(format string, args ...any) {
	if len(*f.problems) < maxProblems {
		*f.problems = append(*f.problems, fmt.Sprintf(format, args...))
	}
}

// take returns a member, or the fallback if it is absent or null. want says what the member should have been.
func take[T any](f fields, name, want string, fallback T) T {
	var value *T
	raw, given := f.left[name]
	if !given {
		return fallback
	}
	delete(f.left, name)
	if err := json.Unmarshal(raw, &value); err != nil {
		f.problem("%s must be %s", name, want)
		return fallback
	}
	if value == nil {
		return fallback
	}
	return *value
}

func (f fields) text(name string) string { return take(f, name, "a string", "") }

func (f fields) list(name string) []string {
	return take[[]string](f, name, "a list of strings", nil)
}

// patterns drops the empty ones that forms leave behind, each of which would match every URL.
func (f fields) patterns(name string) []string {
	return slices.DeleteFunc(f.list(name), func(pattern string) bool { return strings.TrimSpace(pattern) == "" })
}

func (f fields) flag(name string, fallback bool) bool {
	return take(f, name, "true or false", fallback)
}

// number returns a whole number from 1 to most, or 0 if none is given.
func (f fields) number(name string, most int) int {
	n := take[*int](f, name, "a whole number", nil)
	if n == nil {
		return 0
	}
	if *n < 1 || *n > most {
		f.problem("%s must be from 1 to %d", name, most)
	}
	return *n
}

func (f fields) object(name string) fields {
	return fields{left: take[map[string]json.RawMessage](f, name, "an object", nil), problems: f.problems}
}

// ignore takes members that make no difference to a result.
func (f fields) ignore(names ...string) {
	for _, name := range names {
		delete(f.left, name)
	}
}

// refuse takes members that Baleen cannot honour. They may be there if they ask for nothing.
func (f fields) refuse(why string, names ...string) {
	for _, name := range names {
		value, _ := json.Marshal(take[any](f, name, "JSON", nil))
		switch string(value) {
		case "null", "false", "0", `""`, "[]", "{}":
		default:
			f.unsupported(name, why)
		}
	}
}

func (f fields) unsupported(what, why string) { f.problem("%s is not supported: %s", what, why) }

// finish notes the members that nobody took, and returns all problems so far.
func (f fields) finish() error {
	for _, name := range slices.Sorted(maps.Keys(f.left)) {
		if string(f.left[name]) != "null" {
			f.problem("%s is not an option that Baleen knows here", quoted(name))
		}
	}
	if len(*f.problems) > 0 {
		return apierr.Errorf(apierr.Invalid, "%s", strings.Join(*f.problems, "; "))
	}
	return nil
}

func quoted(name string) string { return middleware.QuoteName(name, maxEchoedName) }
