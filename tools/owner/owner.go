// Package owner keeps root's files out of a project that belongs to another user. The web server
// could neither replace such a cache file nor append to such a log, and the store would stop working.
package owner

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// other returns a file's owner if we are root and the owner is not.
func other(info fs.FileInfo) (*syscall.Credential, bool) {
	stat := info.Sys().(*syscall.Stat_t)
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, os.Geteuid() == 0 && stat.Uid != 0
}

// Inherit gives what root has just created to the owner of its folder.
func Inherit(project *os.Root, path string) {
	if info, err := project.Stat(filepath.Dir(path)); err == nil {
		if user, ok := other(info); ok {
			_ = project.Lchown(path, int(user.Uid), int(user.Gid)) // Some mounts have no owners to set.
		}
	}
}
