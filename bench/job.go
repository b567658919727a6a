package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// wholeJob compares Baleen with what gives the same result without it: Colly, and then a neural detector.
func (b *bench) wholeJob(model string, folders []string) error {
	return b.eachSite(folders, func(name string, s site) error {
		server := s.serve()
		defer server.Close()
		r, err := b.round(server.URL, s)
		if err != nil {
			return err
		}
		detector, err := detectorSeconds(model, r.folder)
		if err != nil {
			return err
		}
		peer, own := r.peer.cpuSeconds/float64(r.pages), r.own.cpuSeconds/float64(r.pages)
		b.printf("%s: %d pages. CPU a page: Colly %.1f ms and the detector %.0f ms; Baleen %.1f ms, %.0f times less",
			name, r.pages, 1000*peer, 1000*detector, 1000*own, (peer+detector)/own)
		return nil
	})
}

// detectorSeconds returns the CPU time that a model takes for a page of Markdown.
func detectorSeconds(model, folder string) (float64, error) {
	command := exec.Command("python3", "detector/detect.py", model, folder)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return 0, fmt.Errorf("running the detector: %w", err)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}
