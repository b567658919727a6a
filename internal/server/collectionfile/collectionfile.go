// Package collectionfile reads the YAML file that declares collections.
package collectionfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baleen/internal/ops"
	"baleen/internal/run/collection"
	"baleen/internal/run/login"
	"baleen/internal/run/seed"
	"baleen/internal/server/apiv1"
	"baleen/internal/server/apiv1/body"
)

const maxBytes = 16 << 20

var (
	errNoCollections = errors.New(`it needs "collections:", and under that each collection's name with its fields`)
	variable         = regexp.MustCompile(`\$\{(\w+)\}`)
)

// Read returns a file's collections by name, once all have passed the checks that need no store. environ has the
// values for ${NAME} in headers and webhooks, so that the file need hold no secret.
func Read(r io.Reader, environ []string) ([]ops.Definition, error) {
	entries, err := readEntries(r)
	if err != nil {
		return nil, err
	}
	if len(entries) > collection.MaxPerTenant {
		return nil, fmt.Errorf("a tenant has at most %d collections", collection.MaxPerTenant)
	}
	var definitions []ops.Definition
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if !collection.ValidName(name) {
			return nil, fmt.Errorf("%.50q: %s", name, collection.NameRule)
		}
		d, err := define(name, entries[name], environ)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		definitions = append(definitions, d)
	}
	return definitions, nil
}

func readEntries(r io.Reader) (entries map[string]map[string]any, _ error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, errors.New("the file is larger than 16 MiB")
	}
	var top map[string]yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(data))
	if err := documents.Decode(&top); err != nil {
		return nil, explain(err)
	}
	if err := documents.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, errors.New("it must be one YAML document")
	}
	for key := range top {
		if key != "collections" && !strings.HasPrefix(key, "x-") { // those are for anchors
			return nil, fmt.Errorf("%.50q is not known here: %w", key, errNoCollections)
		}
	}
	node := top["collections"]
	if err := node.Decode(&entries); err != nil {
		return nil, explain(err)
	}
	if entries == nil { // with --prune, a file that was cut short would remove everything
		return nil, errNoCollections
	}
	return entries, nil
}

// explain puts the file's form in place of the library's complaint about Go's types, which also quotes the value.
func explain(err error) error {
	if errors.Is(err, io.EOF) {
		return errNoCollections
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		if line, _, found := strings.Cut(mismatch.Errors[0], ": cannot unmarshal"); found {
			return fmt.Errorf("%s: %w", line, errNoCollections)
		}
	}
	return err
}

func define(name string, fields map[string]any, environ []string) (d ops.Definition, _ error) {
	if len(fields) == 0 {
		return d, errors.New("give at least a url")
	}
	data, err := json.Marshal(fields)
	if err != nil {
		return d, errors.New("a key or a value must be in quotes")
	}
	entry, err := apiv1.DecodeDefinition(data)
	if err != nil {
		return d, err
	}
	if err := expandSecrets(&entry, environ); err != nil {
		return d, err
	}
	d = entry.Named(name)
	if err := d.WithDefaults().Validate(); err != nil {
		return d, err
	}
	seeds := slices.Clone(d.Request.URLs)
	for i, typed := range d.Request.URLs {
		address, refusal := seed.Check(typed)
		if refusal != nil {
			return d, fmt.Errorf("URL %d is refused: %w", i+1, refusal)
		}
		seeds[i] = address
	}
	if len(d.Header) > 0 {
		_, err = login.New(seeds, d.Header)
	}
	return d, err
}

func expandSecrets(entry *body.Definition, environ []string) (err error) {
	values := map[string]string{}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = strings.TrimSpace(value)
	}
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			name := variable.FindStringSubmatch(reference)[1]
			if values[name] == "" {
				err = fmt.Errorf("the variable %s is not set", name)
			}
			return values[name]
		})
	}
	for name, value := range entry.Headers {
		entry.Headers[name] = expand(value)
	}
	if target := entry.Webhook; target != nil {
		target.URL = expand(target.URL)
		target.Secret = expand(target.Secret)
	}
	return err
}
