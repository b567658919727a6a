package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"baleen/internal/config"
)

// A module of one empty program stands in for the real one, which takes minutes to build.
func TestAnArchiveHoldsTheProgramsAndLicencesAndMatchesItsChecksum(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows gets a zip file")
	}
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("cmd/baleen", 0o755))
	must(t, os.Mkdir("docs", 0o755))
	must(t, os.MkdirAll("charts/baleen", 0o755))
	for name, text := range map[string]string{
		"go.mod": "module baleen\n", "cmd/baleen/main.go": "package main\nfunc main() {}\n",
		"docs/api.md": "# API", "LICENSE": "terms", ".env": "secret",
		"charts/baleen/Chart.yaml": "name: baleen", "CHANGELOG.md": "# Changelog",
	} {
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
	must(t, release("dist", []string{runtime.GOOS + "/" + runtime.GOARCH}))

	folder := strings.Join([]string{"baleen", config.Version, runtime.GOOS, runtime.GOARCH}, "_")
	archive, err := os.ReadFile(filepath.Join("dist", folder+".tar.gz"))
	must(t, err)
	if sums, _ := os.ReadFile(
		"dist/SHA256SUMS",
	); string(
		sums,
	) != fmt.Sprintf(
		"%x  %s.tar.gz\n",
		sha256.Sum256(archive),
		folder,
	) {
		t.Errorf("SHA256SUMS is %q", sums)
	}
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	must(t, err)
	entries, got := tar.NewReader(plain), ""
	for header, err := entries.Next(); err == nil; header, err = entries.Next() {
		// Some packages of Go keep its licence elsewhere.
		if name := strings.TrimPrefix(header.Name, folder); !strings.HasPrefix(name, "/licenses/go/") {
			got += fmt.Sprintf("%s %o\n", name, header.Mode)
		}
	}
	if got != "/baleen 755\n/docs/api.md 644\n/charts/baleen/Chart.yaml 644\n/CHANGELOG.md 644\n/LICENSE 644\n" {
		t.Errorf("the archive holds\n%s", got)
	}
}

func TestAnImageGetsTheLicencesOfTheLinkedModules(t *testing.T) {
	t.Chdir("../..")
	out := t.TempDir()
	must(t, writeLicenses(out, "linux/"+runtime.GOARCH))
	for name, wanted := range map[string]bool{
		"LICENSE": true, "licenses/github.com/nats-io/nats.go/LICENSE": true, "licenses/pgregory.net/rapid": false,
		"licenses/pdfium/pdfium.txt": true, "licenses/pdfium/freetype.txt": true,
	} {
		if _, err := os.Stat(filepath.Join(out, name)); (err == nil) != wanted {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAZipFileReadsBack(t *testing.T) {
	archive, err := packZip("top", []file{{"baleen.exe", 0o755, []byte("program")}})
	must(t, err)
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	if data, err := fs.ReadFile(reader, "top/baleen.exe"); string(data) != "program" {
		t.Errorf("got %q, %v", data, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
