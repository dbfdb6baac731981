//go:build !linux

package owner

import "os/exec"

// Start calls start. Only Linux can give a command another user and leave it root's access to the state folder.
func Start(_ *exec.Cmd, start func() error) error { return start() }
