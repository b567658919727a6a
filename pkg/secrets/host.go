package secrets

import (
	"path"
	"slices"
	"strings"
)

// Host is what identifies a machine and its user in a path. The zero value identifies nothing.
type Host struct {
	// Workspace is the project's root. Paths inside it are harmless; its ancestors are not.
	Workspace string
	// Prefixes are folders such as the home, the temporary folder and the roots of a CI job.
	Prefixes []string
	// Names are user names, host names and other markers. They count as a whole path component.
	Names []string
	// SystemPrefixes are folders that are the same on every machine.
	SystemPrefixes []string
}

// DeriveHost reads a host's identity from NAME=value pairs and the workspace's absolute path.
func DeriveHost(environ []string, workdir string) Host {
	h := Host{
		Workspace: workdir,
		Prefixes:  []string{"/home/runner/work", "/github/workspace", "/builds"},
		SystemPrefixes: []string{
			"/usr", "/etc", "/opt", "/var", "/dev", "/bin", "/sbin", "/lib", "/lib64", "/proc", "/sys",
			"/System", "/Library", "/Applications", "/Users/Shared",
			`C:\Windows`, `C:\Program Files`, `C:\Program Files (x86)`,
		},
	}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if value == "" {
			continue
		}
		switch strings.ToUpper(name) {
		case "HOME", "USERPROFILE", "TEMP", "TMP", "TMPDIR",
			"GITHUB_WORKSPACE", "RUNNER_TEMP", "CI_PROJECT_DIR", "CI_BUILDS_DIR", "JENKINS_HOME":
			h.Prefixes = append(h.Prefixes, value)
		case "USER", "LOGNAME", "USERNAME", "HOSTNAME", "COMPUTERNAME":
			h.Names = append(h.Names, value)
		}
	}
	return h
}

// classify names the rule for an absolute path.
func (h Host) classify(raw string) (Rule, evidence) {
	p, workspace := normalPath(raw), normalPath(h.Workspace)
	if n := prefixLength(p, workspace); n == len(p) {
		return WorkspacePath, certain
	} else if n > 0 {
		return WorkspacePath, benign
	}
	// The longest prefix decides, so that a home in /var is no system folder.
	system, own := longestPrefix(p, h.SystemPrefixes), longestPrefix(p, h.Prefixes)
	for dir := path.Dir(workspace); len(dir) > 1; dir = path.Dir(dir) {
		own = max(own, prefixLength(p, dir))
	}
	switch {
	case system > 0 && system >= own:
		return SystemPath, benign
	case own > 0:
		return HostPath, certain
	}
	for component := range strings.SplitSeq(p, "/") {
		isComponent := func(name string) bool { return strings.EqualFold(name, component) }
		if component != "" && slices.ContainsFunc(h.Names, isComponent) {
			return HostPath, certain
		}
	}
	return GenericPath, suggested
}

// normalPath gives Windows and POSIX paths one spelling, whatever system we run on.
func normalPath(p string) string { return path.Clean(strings.ReplaceAll(p, `\`, "/")) }

func longestPrefix(p string, dirs []string) (length int) {
	for _, dir := range dirs {
		length = max(length, prefixLength(p, normalPath(dir)))
	}
	return length
}

// prefixLength returns the length of dir if p is dir or lies in it, or else 0. A root holds
// everything and so identifies nothing.
func prefixLength(p, dir string) int {
	n := len(dir)
	if n < 2 || n > len(p) || n < len(p) && p[n] != '/' || n == 2 && dir[1] == ':' {
		return 0
	}
	if p[:n] == dir || dir[1] == ':' && strings.EqualFold(p[:n], dir) {
		return n
	}
	return 0
}
