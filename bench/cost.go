package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cost covers a command and all the processes that it starts.
type cost struct{ cpuSeconds, wallSeconds, peakMB float64 }

func costOf(command *exec.Cmd) (c cost, err error) {
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	if err := command.Start(); err != nil {
		return c, err
	}
	exited := make(chan error)
	go func() { exited <- command.Wait() }()
	for sample := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-sample:
			c.peakMB = max(c.peakMB, residentMB(strconv.Itoa(command.Process.Pid)))
		case err := <-exited:
			if err != nil {
				return c, fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, &output)
			}
			// These times include the children that the command waited for, as Baleen does for its scanners.
			c.cpuSeconds = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
			c.wallSeconds = time.Since(start).Seconds()
			return c, nil
		}
	}
}

// residentMB leaves out mapped files, which processes share. It is 0 for a process that has gone.
func residentMB(pid string) float64 {
	var kB float64
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, anonymous, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(anonymous, &kB)
	total := kB / 1024
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentMB(child)
		}
	}
	return total
}

// costByPerf also counts the processes that nobody waits for, such as those of a browser that is killed.
func costByPerf(command *exec.Cmd, report string) (c cost, err error) {
	counted := exec.Command("perf", append([]string{"stat", "-x,", "-e", "task-clock", "-o", report}, command.Args...)...)
	counted.Env = command.Env
	start := time.Now()
	if output, err := counted.CombinedOutput(); err != nil {
		return c, fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, output)
	}
	c.wallSeconds = time.Since(start).Seconds()
	lines, err := os.ReadFile(report)
	for line := range strings.Lines(string(lines)) {
		if number, _, found := strings.Cut(line, ",msec,task-clock"); found {
			c.cpuSeconds, err = strconv.ParseFloat(number, 64)
			c.cpuSeconds /= 1000
			return c, err
		}
	}
	return c, errors.Join(err, fmt.Errorf("perf reported no CPU time: %s", lines))
}
