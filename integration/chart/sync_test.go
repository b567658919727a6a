//go:build slow

package chart

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The script runs with a weed that only writes a file, in the last folder that it is given.
func TestTheStoreSyncsEveryWriteAndKeepsTheDataOfAnEarlierRelease(t *testing.T) {
	t.Parallel()
	if err := exec.Command("chattr", "+S", t.TempDir()).Run(); err != nil {
		t.Skip("this file system has no attribute for synchronous writes:", err)
	}
	bin, volume := t.TempDir(), t.TempDir()
	weed := "#!/bin/sh\nfor last; do :; done\necho >\"${last#-dir=}/new.dat\"\n"
	must(t, os.WriteFile(filepath.Join(bin, "weed"), []byte(weed), 0o700))
	earlier := []string{"runs_1.dat", "runs_1.idx", "runs_1.vif", "filerldb2/00/000001.log", "m9333/log"}
	for _, name := range earlier {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(volume, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(volume, name), nil, 0o600))
	}
	for range 2 {
		start := exec.Command("sh", "../../charts/baleen/files/start-seaweedfs.sh", "-dir="+volume)
		start.Env = []string{
			"PATH=" + bin + ":" + os.Getenv("PATH"), "TMPDIR=" + bin,
			"FRONTIER_ACCESS_KEY=a", "FRONTIER_SECRET_KEY=b", "AGENTS_ACCESS_KEY=c", "AGENTS_SECRET_KEY=d",
		}
		if output, err := start.CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%v: %s", err, output)
		}
	}
	for _, name := range append(earlier, "new.dat") {
		output, err := exec.Command("lsattr", filepath.Join(volume, "synced", name)).CombinedOutput()
		attributes, _, _ := strings.Cut(string(output), " ")
		if err != nil || !strings.Contains(attributes, "S") {
			t.Errorf("%s is not synced: %v, %s", name, err, output)
		}
	}
}
