package owner

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"
)

// noSetuidFixup is SECBIT_NO_SETUID_FIXUP of capabilities(7).
const noSetuidFixup = 1 << 2

// Start calls start, which starts a command that has its SysProcAttr and writes to the project in its Dir.
//
// If we are root, the command gets the user who owns the project's cache, so that what it creates is
// theirs. It keeps root's access to files, which it needs for the state folder.
func Start(cmd *exec.Cmd, start func() error) error {
	var info os.FileInfo
	for _, folder := range []string{"var/cache", "var", "."} {
		if info, _ = os.Stat(filepath.Join(cmd.Dir, folder)); info != nil {
			break
		}
	}
	if info == nil {
		return start()
	}
	user, ok := other(info)
	if !ok {
		return start()
	}
	cmd.SysProcAttr.Credential, cmd.SysProcAttr.AmbientCaps = user, []uintptr{unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER}

	// Without this bit, access(2) ignores those capabilities, and so does PHP's is_writable().
	// A child inherits it from the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if bits, err := unix.PrctlRetInt(unix.PR_GET_SECUREBITS, 0, 0, 0, 0); err == nil {
		_ = unix.Prctl(unix.PR_SET_SECUREBITS, uintptr(bits|noSetuidFixup), 0, 0, 0) // At worst, a write is refused.
		defer func() { _ = unix.Prctl(unix.PR_SET_SECUREBITS, uintptr(bits), 0, 0, 0) }()
	}
	if err := start(); err != nil {
		return fmt.Errorf("as user %d, who owns the project's files: %w", user.Uid, err)
	}
	return nil
}
