// Command release builds an archive of the four programs for each platform, and their checksums.
// Run it at the root of the repository:
//
//	go run ./tools/release [-out dist] [OS/ARCH...]
//	go run ./tools/release [-out dist] -licenses OS/ARCH
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"baleen/internal/config"
)

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	licensesOf := flag.String("licenses", "", "write only the licences for this `OS/ARCH`, unpacked")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	}
	var err error
	if *licensesOf != "" {
		err = writeLicenses(*out, *licensesOf)
	} else {
		err = release(*out, targets)
	}
	if err != nil {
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
		system, arch, err := parseTarget(target)
		if err != nil {
			return err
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
	if _, err := goTool(system, arch, "build", "-trimpath", "-ldflags=-s -w", "-o", dir); err != nil {
		return nil, fmt.Errorf("building the programs: %w", err)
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
	texts, err := licenses(system, arch)
	return append(files, texts...), err
}

// goTool runs a go command on the programs, for a platform.
func goTool(system, arch string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", append(args, "./cmd/...")...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func parseTarget(target string) (system, arch string, err error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok {
		return "", "", fmt.Errorf("%q is not a target such as linux/amd64", target)
	}
	return system, arch, nil
}
