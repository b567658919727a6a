// Package layout_test holds the import graph to docs/architecture.md.
package layout_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const internal = "baleen/internal/"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// documentedImports returns what each folder of internal/ may import.
func documentedImports(t *testing.T) map[string][]string {
	t.Helper()
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| May import |")
	allowed := map[string][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|]+\\|([^|]*)\\|$").FindAllStringSubmatch(table, -1) {
		allowed[row[1]] = regexp.MustCompile(`[\w/]+`).FindAllString(row[2], -1)
	}
	return allowed
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func TestInternalPackagesImportExactlyWhatTheArchitectureSays(t *testing.T) {
	allowed, used := documentedImports(t), map[string]bool{}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...") {
		paths := strings.Fields(line)
		folder, _, _ := strings.Cut(strings.TrimPrefix(paths[0], internal), "/")
		if _, ok := allowed[folder]; !ok {
			t.Errorf("the table has no row for %s", folder)
		}
		for _, path := range paths[1:] {
			name, isInternal := strings.CutPrefix(path, internal)
			if !isInternal || within(name, folder) {
				continue
			}
			if at := slices.IndexFunc(allowed[folder], func(a string) bool { return within(name, a) }); at >= 0 {
				used[folder+" "+allowed[folder][at]] = true
			} else {
				t.Errorf("%s may not import %s", paths[0], path)
			}
		}
	}
	for folder, names := range allowed {
		for _, name := range names {
			if !used[folder+" "+name] {
				t.Errorf("the table lets %s import %s, which it does not", folder, name)
			}
		}
	}
}

func TestProgramsAndLibrariesLinkOnlyTheirOwnPart(t *testing.T) {
	const store, s3 = internal + "run/runstore", "github.com/minio/minio-go"
	const office, excel = internal + "worker/document/office", "github.com/xuri"
	for pattern, banned := range map[string][]string{
		"baleen/cmd/worker":   {store, s3, internal + "frontier", internal + "scanner"},
		"baleen/cmd/scanpool": {store, s3, "baleen/pkg/objstore", "baleen/pkg/fetch", internal + "frontier"},
		"baleen/cmd/frontier": {internal + "worker/document", excel},
		internal + "worker":   {office, excel, "github.com/tetratelabs"},
		internal + "client":   {"github.com/danielgtaylor/huma", internal + "ops/authz"},
		"baleen/pkg/...":      {"baleen/internal", "github.com/nats-io", "github.com/caarlos0/env"},
	} {
		for _, path := range goList(t, "-deps", pattern) {
			if slices.ContainsFunc(banned, func(folder string) bool { return within(path, folder) }) {
				t.Errorf("%s links %s", pattern, path)
			}
		}
	}
}
