package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

// The runtime follows a container's CPU quota unless a go:debug line or go.mod turns that off.
// A test binary is built with the same settings as the command.
func TestBuildFollowsTheCPUQuota(t *testing.T) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		t.Skip("this binary does not record its build settings")
	}
	for _, setting := range info.Settings {
		if setting.Key == "DefaultGODEBUG" && strings.Contains(setting.Value, "maxprocs=0") {
			t.Errorf("the command is built with GODEBUG=%s", setting.Value)
		}
	}
}
