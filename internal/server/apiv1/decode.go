package apiv1

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/run"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
)

const maxNamedFields, maxFieldName = 10, 64

// decode reads a JSON object into a struct, field by field, so that each mistake can be given its name.
func decode(data []byte, into any) error {
	given, err := middleware.DecodeObject(data)
	if err != nil {
		return err
	}
	var known, cleared, problems []string
	target := reflect.ValueOf(into).Elem()
	for _, field := range reflect.VisibleFields(target.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if raw, ok := given[name]; ok {
			value := target.FieldByIndex(field.Index)
			if err := json.Unmarshal(raw, value.Addr().Interface()); err != nil {
				problems = append(problems, name+": "+expectation(err, field.Type))
			}
			// Many clients write null for what they leave out. A depth has no other way to say "no limit".
			if run.IsEmpty(value) && (string(raw) != "null" || name == "depth") {
				cleared = append(cleared, name)
			}
		}
		known = append(known, name)
		delete(given, name)
	}
	if len(given) > 0 {
		var unknown []string
		for _, name := range slices.Sorted(maps.Keys(given))[:min(len(given), maxNamedFields)] {
			unknown = append(unknown, middleware.QuoteName(name, maxFieldName))
		}
		problems = append(problems,
			fmt.Sprintf("unknown fields %s (known are %s)", strings.Join(unknown, ", "), strings.Join(known, ", ")))
	}
	if len(problems) > 0 {
		return apierr.Errorf(apierr.Invalid, "%s", strings.Join(problems, "; "))
	}
	switch into := into.(type) {
	case *body.Submission:
		into.Cleared = cleared
	case *body.Definition:
		if slices.Contains(cleared, "maxPages") || slices.Contains(cleared, "keep") {
			return apierr.Errorf(apierr.Invalid, "maxPages and keep must be 1 or more")
		}
	}
	return nil
}

// DecodeDefinition reads a collection's fields as the API does.
func DecodeDefinition(data []byte) (d body.Definition, err error) {
	err = decode(data, &d)
	return d, err
}

// expectation says what a field takes, in JSON's terms where the library would use Go's.
func expectation(err error, t reflect.Type) string {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok {
		return err.Error()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return expectation(err, t.Elem())
	case reflect.Bool:
		return "give true or false"
	case reflect.Int:
		return "give a whole number"
	case reflect.Slice:
		return "give a list of strings"
	case reflect.Map:
		return "give an object whose values are strings"
	default:
		return "give a string"
	}
}
