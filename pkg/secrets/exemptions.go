package secrets

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The allow files, in the workspace's root. The second is read only if the first is absent.
const (
	AllowFile  = ".baleen/exfil-allow.toml"
	IgnoreFile = ".baleenignore"
)

// Exemptions is what an allow file lets through. The zero value exempts nothing.
type Exemptions struct {
	rules, hashes, paths []string
}

// LoadExemptions reads the allow file of a workspace, if it has one. A file with a fault exempts
// nothing. The error names the line but does not quote it, as it may hold a secret.
func LoadExemptions(workspace fs.FS) (Exemptions, error) {
	for _, name := range [...]string{AllowFile, IgnoreFile} {
		data, err := fs.ReadFile(workspace, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
		}
		if err != nil {
			return Exemptions{}, fmt.Errorf("%s cannot be read", name)
		}
		p := allowParser{}
		if name == IgnoreFile {
			p.list = "paths.ignore"
		}
		if err := p.parse(string(data)); err != nil {
			return Exemptions{}, fmt.Errorf("%s, %w", name, err)
		}
		return p.Exemptions, nil
	}
	return Exemptions{}, nil
}

// allowParser reads lists that are TOML arrays, or bare items one to a line. The second form is
// not TOML, so no library reads it.
type allowParser struct {
	Exemptions
	section, list string
	inArray       bool
}

var (
	sectionLine = lazyRegexp(`^\[\s*(\w+)\s*\]\s*(?:#.*)?$`)
	keyLine     = lazyRegexp(`^"?([\w.]+)"?\s*=\s*(\[?)(.*)$`)
	listItem    = lazyRegexp(`^(?:"([^"]*)"|'([^']*)'|([^\s"',\]#=][^\s"',\]=]*))[\s,]*`)
)

func (p *allowParser) parse(text string) error {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if err := p.readLine(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if p.inArray {
		return fmt.Errorf("line %d: an array has no closing ]", len(lines))
	}
	return nil
}

func (p *allowParser) readLine(line string) error {
	if m := sectionLine().FindStringSubmatch(line); m != nil && !p.inArray {
		p.section, p.list = strings.ToLower(m[1])+".", ""
		if !slices.Contains([]string{"rules.", "values.", "paths."}, p.section) {
			return errors.New("the sections are [rules], [values] and [paths]")
		}
		return nil
	}
	if m := keyLine().FindStringSubmatch(line); m != nil && !p.inArray {
		p.list = p.section + strings.ToLower(m[1])
		p.inArray = m[2] != ""
		line = strings.TrimSpace(m[3])
		if !slices.Contains([]string{"rules.disable", "values.sha256", "paths.ignore"}, p.list) {
			return errors.New("the keys are disable in [rules], sha256 in [values] and ignore in [paths]")
		}
	}
	for line != "" && line[0] != '#' {
		if line[0] == ']' && p.inArray {
			p.list, p.inArray = "", false
			line = strings.TrimSpace(line[1:])
			continue
		}
		m := listItem().FindStringSubmatch(line)
		if m == nil {
			return errors.New("expected a [section], a key = or an item of a list")
		}
		line = line[len(m[0]):]
		// Two bare words could be one path with a space, and half of it would exempt too much.
		itemEnded := line == "" || strings.Contains(m[0], ",") || line[0] == '#' || line[0] == ']'
		if bare := m[3] != ""; bare && !itemEnded {
			return errors.New("put an item that has spaces in plain quotes")
		}
		if err := p.add(m[1] + m[2] + m[3]); err != nil {
			return err
		}
	}
	return nil
}

func (p *allowParser) add(item string) error {
	if strings.ContainsAny(item, "“”‘’") {
		return errors.New("use plain quotes, not curly ones")
	}
	switch p.list {
	case "rules.disable":
		if !slices.ContainsFunc(allRules[:], func(r Rule) bool { return matchesRule(item, r) }) {
			return errors.New("no rule has this id")
		}
		p.rules = append(p.rules, item)
	case "values.sha256":
		hash := strings.TrimPrefix(strings.ToLower(item), "sha256:")
		if sum, err := hex.DecodeString(hash); err != nil || len(sum) != sha256.Size {
			return errors.New("a value is sha256: and 64 hex digits")
		}
		p.hashes = append(p.hashes, hash)
	case "paths.ignore":
		if strings.HasSuffix(item, "/") {
			item += "**"
		}
		glob := strings.TrimPrefix(normalPath(item), "/")
		if item == "" || item[0] == '!' || !doublestar.ValidatePattern(glob) {
			return errors.New("not a path pattern")
		}
		p.paths = append(p.paths, glob)
	default:
		return errors.New("an item needs a key before it")
	}
	return nil
}

var allRules = [...]Rule{
	OpenAIKey, GitHubToken, AWSAccessKeyID, GitLabToken, SlackToken, StripeKey, JWT, PrivateKeyBlock, SourceReference,
	WorkspacePath, SystemPath, HostPath, GenericPath, DevicePath,
}

func matchesRule(glob string, r Rule) bool {
	ok, _ := path.Match(glob, string(r)) // a bad glob matches nothing
	return ok || glob == "*"
}

func (e Exemptions) exempts(r Rule, value []byte) bool {
	if slices.ContainsFunc(e.rules, func(glob string) bool { return matchesRule(glob, r) }) {
		return true
	}
	sum := sha256.Sum256(value)
	return slices.Contains(e.hashes, hex.EncodeToString(sum[:]))
}

// ignores reports that a target lies in the workspace and fits an ignored pattern.
func (e Exemptions) ignores(target, workspace string) bool {
	target = normalPath(target)
	if n := prefixLength(target, normalPath(workspace)); n > 0 {
		target = strings.TrimPrefix(target[n:], "/")
	}
	return target != "." && fs.ValidPath(target) && !strings.Contains(target, ":") &&
		slices.ContainsFunc(e.paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, target) })
}
