package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"

	"baleen/pkg/verdict"
)

// Prefix starts the name of every variable.
const Prefix = "BALEEN_"

// DefaultListen is where a frontier serves its API unless BALEEN_LISTEN says otherwise.
const DefaultListen = "127.0.0.1:8787"

// Load reads the settings from NAME=value pairs. Its error names each variable that is wrong.
func Load(environ []string) (*Settings, error) {
	values := env.ToMap(environ)
	for name, value := range values {
		// A value from a file or a Secret often ends in a newline.
		values[name] = strings.TrimSpace(value)
	}
	s := new(Settings)
	if env.ParseWithOptions(s, env.Options{Prefix: Prefix, Environment: values}) != nil {
		return nil, unparsable(values)
	}
	for _, setting := range s.List() {
		if list, ok := setting.field.Addr().Interface().(*[]string); ok {
			*list = trimList(*list)
		}
	}
	s.Worker.UserAgent = cmp.Or(s.Worker.UserAgent, "Baleen/"+Version)
	return s, s.check()
}

// unparsable finds the variables at fault by trying each alone: the library's error names only a struct field.
func unparsable(values map[string]string) (err error) {
	for _, setting := range new(Settings).List() {
		alone := env.Options{Prefix: Prefix, Environment: map[string]string{setting.Name: values[setting.Name]}}
		if env.ParseWithOptions(new(Settings), alone) != nil {
			err = errors.Join(err, fmt.Errorf("%s must be %s", setting.Name, expectedForm(setting.field.Type())))
		}
	}
	return err
}

func expectedForm(t reflect.Type) string {
	switch t.Name() {
	case "Duration":
		return "a duration such as 500ms, 20s or 1h"
	case "Size":
		return "a size such as 500kB or 10MiB"
	case "bool":
		return "true or false"
	default:
		return "a number"
	}
}

func trimList(list []string) []string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

// Verdict returns the policy in the form that jobs carry.
func (p Policy) Verdict() verdict.Policy {
	policy := verdict.DefaultPolicy()
	policy.Medium, policy.Low = verdict.Action(p.Medium), verdict.Action(p.Low)
	policy.WarnHandling = p.WarnHandling
	return policy
}
