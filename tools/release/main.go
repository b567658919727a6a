// Command release builds an archive of the four programs for each platform, and their checksums.
// Run it at the root of the repository:
//
//	go run ./tools/release [-out dist] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"baleen/internal/config"
)

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	}
	if err := release(*out, targets); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out string, targets []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		system, arch, ok := strings.Cut(target, "/")
		if !ok {
			return fmt.Errorf("%q is not a target such as linux/amd64", target)
		}
		files, err := gather(system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		folder := strings.Join([]string{"baleen", config.Version, system, arch}, "_")
		name, pack := folder+".tar.gz", packTar
		if system == "windows" {
			name, pack = folder+".zip", packZip
		}
		archive, err := pack(folder, files)
		if err != nil {
			return fmt.Errorf("packing %s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// gather builds the programs, and returns them with the docs, the chart and the licences of all that is in them.
func gather(system, arch string) (files []file, err error) {
	dir, err := os.MkdirTemp("", "baleen-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	goTool := func(args ...string) ([]byte, error) {
		cmd := exec.Command("go", append(args, "./cmd/...")...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
		return cmd.Output()
	}
	if _, err := goTool("build", "-trimpath", "-ldflags=-s -w", "-o", dir); err != nil {
		return nil, fmt.Errorf("building the programs: %w", err)
	}
	modules, err := goTool("list", "-deps", "-f",
		`{{with .Module}}{{.Path}} {{.Dir}}{{end}}{{if eq .ImportPath "runtime"}}go {{.Root}}{{end}}`)
	if err != nil {
		return nil, fmt.Errorf("listing the modules: %w", err)
	}
	files, err = read(dir, "", 0o755, "")
	if err != nil {
		return nil, fmt.Errorf("reading the programs: %w", err)
	}
	// The docs link to the chart's files, which hold the agents' policies, the NATS users and the alerts.
	for _, folder := range []string{"docs", "charts"} {
		tree, err := readTree(folder)
		if err != nil {
			return nil, err
		}
		files = append(files, tree...)
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		folder, prefixes := "licenses/"+module, []string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}
		if module == "baleen" {
			folder, prefixes = "", append(prefixes, "README", "CHANGELOG")
		}
		texts, err := read(dir, folder, 0o644, prefixes...)
		if err != nil {
			return nil, fmt.Errorf("reading the licence of %s: %w", module, err)
		}
		files = append(files, texts...)
	}
	return files, nil
}
