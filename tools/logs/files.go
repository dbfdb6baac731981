package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bricklayer/bricklayer/contracts/fault"
)

const (
	logFolder    = "var/log"
	reportFolder = "var/report"
	reportType   = "report"
)

// File is a log or an error report.
type File struct {
	// Type is "report" in var/report, and otherwise the name that a log shares with its rotated copies.
	Type string
	// Path is relative to the root.
	Path     string
	Size     int64
	Modified time.Time
	// target is the Path that a link leads to.
	target string
}

// problem says why a file was not read, or not to its end.
type problem struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	kind   string
}

// inventory is what var/log and var/report hold.
type inventory struct {
	files   []File
	skipped []problem
}

// Files lists what can be read in var/log and var/report, by type and then newest first.
func Files(root string) ([]File, error) {
	found, err := survey(root)
	return found.files, err
}

func survey(root string) (inventory, error) {
	var found inventory
	for _, folder := range []string{logFolder, reportFolder} {
		if err := found.walk(root, folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return inventory{}, fmt.Errorf("listing %s: %w", folder, fault.Cause(err))
		}
	}
	rotated := func(f File) int { return min(len(f.Path)-len(logFolder+"/"+f.Type+".log"), 1) }
	slices.SortFunc(found.files, func(a, b File) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), rotated(a)-rotated(b), b.Modified.Compare(a.Modified), strings.Compare(a.Path, b.Path))
	})
	return found, nil
}

func (v *inventory) walk(root, folder string) error {
	// Deployments often make the folder itself a link. The slash keeps a pipe of that name from being opened.
	dir, err := os.OpenRoot(filepath.Join(root, folder) + "/")
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	rotation := regexp.MustCompile(`(?:[-_.]\d{4}-?\d\d-?\d\d)?(?:\.log(?:[-_.][^/]*)?|(?:\.\d+)?(?:\.gz)?)$`)
	return fs.WalkDir(dir.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || strings.HasPrefix(entry.Name(), ".")) {
			return nil
		}
		file := File{Type: reportType, Path: path.Join(folder, name)}
		if folder == logFolder {
			file.Type = cmp.Or(name[:rotation.FindStringIndex(name)[0]], name)
		}
		if err == nil {
			err = file.describe(dir, folder, name, entry)
		}
		if err == nil {
			v.files = append(v.files, file)
		} else {
			v.skipped = append(v.skipped, problem{file.Path, fault.Cause(err).Error(), file.Type})
		}
		return nil
	})
}

func (f *File) describe(dir *os.Root, folder, name string, entry fs.DirEntry) error {
	info, err := dir.Stat(name)
	if entry.Type() == fs.ModeSymlink {
		if err != nil {
			return fmt.Errorf("it is not a relative link to a file in %s", folder)
		}
		target, _ := dir.Readlink(name) // It was just followed.
		f.target = path.Join(path.Dir(f.Path), target)
	}
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errIrregular
	case slices.Contains([]string{".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz"}, path.Ext(strings.TrimSuffix(name, ".gz"))):
		return errors.New("gzip is the only packed format that is read")
	}
	f.Size, f.Modified = info.Size(), info.ModTime()
	return nil
}
