package changeset

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/tools/owner"
)

// write makes a planned change, or leaves the tree as it was. The caller holds the lock.
func (w *workspace) write(p *plan) error {
	e := &p.entry
	if len(e.Files) == 0 && e.Undoes == "" {
		return nil
	}
	if _, err := w.journal.next(); err != nil {
		return err
	}
	e.Version, e.ID, e.Time = journalVersion, strings.ToLower(rand.Text()[:12]), time.Now().UTC().Truncate(time.Second)
	e.Made = w.missingFolders(e.Files)
	if err := w.journal.intend(e); err != nil {
		return err
	}
	w.step()
	err := w.carryOut(e, p.contents)
	if err == nil {
		err = w.journal.commit()
	}
	if err != nil {
		// A failure to take it back is the worse news. The intent stays for the next attempt.
		if failure := w.takeBack(); failure != nil {
			return failure
		}
		return err
	}
	w.step()
	p.ID = e.ID
	return nil
}

func (w *workspace) missingFolders(files []record) []string {
	var missing []string
	for _, file := range files {
		for dir := filepath.Dir(file.Path); dir != "." && file.After != ""; dir = filepath.Dir(dir) {
			if _, err := w.Lstat(dir); err == nil {
				break
			}
			missing = append(missing, dir)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// carryOut stages every file before it moves any, so that a full disk or a closed folder shows early.
func (w *workspace) carryOut(e *entry, contents []*version) error {
	for _, dir := range e.Made {
		if err := w.makeFolder(dir); err != nil {
			return unwritable(dir, err)
		}
		w.step()
	}
	for i, file := range e.Files {
		if err := w.stage(e, i, contents[i]); err != nil {
			return unwritable(file.Path, err)
		}
	}
	for i, file := range e.Files {
		// An editor does not take our lock.
		if now, err := w.reread(file.Path); err != nil || now.hash() != file.Before.hash() {
			return changedMeanwhile(file.Path)
		}
		if err := w.place(e, i, contents[i]); err != nil {
			return unwritable(file.Path, err)
		}
	}
	w.removeEmpty(e.Removed)
	w.flushFolders(e)
	return nil
}

// makeFolder makes a folder and its parents, unless they exist.
func (w *workspace) makeFolder(dir string) error {
	if _, err := w.Lstat(dir); err == nil || dir == "." {
		return nil
	}
	if err := w.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	defer owner.Inherit(w.Root, dir)
	return w.MkdirAll(dir, 0o777)
}

func unwritable(path string, err error) error {
	return fault.New(fault.Refused, "Check the folder's permissions and the free space, then call again.", "%s cannot be written: %v.", path, fault.Cause(err))
}

// staged is where a file's next content waits. The name follows from the intent, so none is left behind.
func (e *entry) staged(i int) string {
	return filepath.Join(filepath.Dir(e.Files[i].Path), fmt.Sprintf(".bricklayer-%s-%d.tmp", e.ID, i))
}

func (w *workspace) stage(e *entry, i int, content *version) error {
	if content == nil {
		return nil
	}
	file, err := w.OpenFile(e.staged(i), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	owner.Inherit(w.Root, e.staged(i))
	if old, missing := w.Stat(e.Files[i].Path); missing == nil {
		was := old.Sys().(*syscall.Stat_t)
		// Only root may give a file away, and the group alone may still be allowed.
		_, _ = file.Chown(-1, int(was.Gid)), file.Chown(int(was.Uid), -1)
		err = file.Chmod(old.Mode().Perm())
	} else if content.Mode != 0 {
		err = file.Chmod(content.Mode)
	}
	if err == nil {
		_, err = file.Write(content.Content)
	}
	w.step()
	return errors.Join(err, file.Sync(), file.Close())
}

func (w *workspace) place(e *entry, i int, content *version) error {
	defer w.step()
	if content == nil {
		return w.Remove(e.Files[i].Path)
	}
	return w.Rename(e.staged(i), e.Files[i].Path)
}

// removeEmpty leaves a folder in which somebody has put a file.
func (w *workspace) removeEmpty(dirs []string) {
	for _, dir := range dirs {
		if info, err := w.Lstat(dir); err == nil && info.IsDir() {
			_ = w.Remove(dir)
			w.step()
		}
	}
}

func (w *workspace) flushFolders(e *entry) {
	dirs := map[string]bool{}
	for _, path := range slices.Concat(e.paths(), e.Made, e.Removed) {
		dirs[filepath.Dir(path)] = true
	}
	for dir := range dirs {
		flush(w.Open(dir))
	}
}

func (e *entry) paths() []string {
	paths := make([]string, len(e.Files))
	for i, file := range e.Files {
		paths[i] = file.Path
	}
	return paths
}

// takeBack undoes the change whose intent is on disk, if there is one. It can be cut short and run again.
func (w *workspace) takeBack() error {
	e, err := load(w.journal.intent())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var edited []record
	for i, file := range e.Files {
		_ = w.Remove(e.staged(i)) // Most are not there.
		now, err := w.reread(file.Path)
		switch {
		case err == nil && now.hash() == file.Before.hash():
		case err == nil && now.hash() == file.After:
			if err := w.restore(e, i); err != nil {
				return fault.New(fault.OutcomeUnknown, "Make that file writable. The next call then takes the change back.",
					"A change by %s was cut short, and %s cannot be put back: %v.", e.Tool, file.Path, fault.Cause(err))
			}
		case file.Before != nil:
			edited = append(edited, file)
		}
	}
	slices.Reverse(e.Made)
	w.removeEmpty(e.Made)
	w.flushFolders(e)
	if edited == nil {
		return os.Remove(w.journal.intent())
	}
	// The edits stay, so the journal may hold the only copy of what these files were before.
	if err := w.journal.intend(&entry{Version: journalVersion, ID: e.ID, Time: e.Time, Tool: e.Tool, SpecPath: e.SpecPath, Interrupted: true, Files: edited}); err != nil {
		return err
	}
	return w.journal.commit()
}

func (w *workspace) restore(e *entry, i int) error {
	file := e.Files[i]
	if err := w.makeFolder(filepath.Dir(file.Path)); err != nil {
		return err
	}
	if err := w.stage(e, i, file.Before); err != nil {
		return err
	}
	return w.place(e, i, file.Before)
}
