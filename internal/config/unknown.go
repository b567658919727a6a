package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// Unknown returns the variables that look like ours, in any case, and are not.
func Unknown(environ []string) []string {
	given := env.ToMap(environ)
	for _, s := range new(Settings).List() {
		delete(given, s.Name)
	}
	for field := range reflect.TypeFor[CheckSpan]().Fields() {
		delete(given, Prefix+field.Tag.Get("env"))
	}
	unknown := []string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if strings.HasPrefix(strings.ToUpper(name), Prefix) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}
