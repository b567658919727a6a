package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestAskingForHugePagesTakesNoMemoryOnAHeapThatWasUsedBefore(t *testing.T) {
	residentMB := func() (kB int) {
		_, line, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))(t)), "RssAnon:")
		must(fmt.Sscan(line, &kB))(t)
		return kB >> 10
	}
	preferHugePages() // leaves freed pages for the next call
	before := residentMB()
	preferHugePages()
	if grown := residentMB() - before; grown > 64 {
		t.Errorf("resident memory grew by %d MB", grown)
	}
}
