//go:build unix

// Command meter stands in for a provider's binary. It runs the one in METER_PROGRAM, and adds
// its peak memory in bytes and its CPU time in nanoseconds as a line of the file in METER_LOG.
// It is a program of its own, and a small one, because Linux starts a child's peak at its parent's size.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Getenv("METER_PROGRAM"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		panic(err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	peak := usage.Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	log, err := os.OpenFile(os.Getenv("METER_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer log.Close()
	fmt.Fprintln(log, peak, int64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()))
}
