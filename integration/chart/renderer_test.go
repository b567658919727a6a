//go:build slow

package chart

import (
	"strings"
	"testing"
)

func TestRenderersAreWorkersWithABrowserAndTheirOwnQueue(t *testing.T) {
	t.Parallel()
	w := render(t, "renderer").workloads()["renderer"]
	checkSecrets(t, "worker", w)
	checkSettings(t, w)
	if c := w.container(); c.Command[0] != "worker" || !strings.HasPrefix(c.Image, "baleen-browser:") {
		t.Errorf("it runs %v in %s", c.Command, c.Image)
	}
	output, _ := helm(t, "renderer", "template")
	for _, want := range []string{"sum(baleen_render_jobs_ready{", "sum(baleen_renders_in_hand{", "BALEEN_RENDER_ONLY"} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing", want)
		}
	}
	output, ok := helm(t, "default", "template", "--set", "renderer.enabled=true")
	if ok || !strings.Contains(output, "renderer.seccompProfile") {
		t.Errorf("a renderer whose sandbox cannot start was not refused: %.200s", output)
	}
}
