package changeset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/bricklayer/bricklayer/contracts/fault"
)

const maxPathLength = 1024

// boundary is the project's folder and the rules for paths in it.
type boundary struct {
	*os.Root
	// aliases maps the target of each protected name that is a link to that name.
	aliases map[string]string
	secrets []fs.FileInfo
}

func openBoundary(root string) (*boundary, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, fmt.Errorf("finding the project: %w", err)
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, fmt.Errorf("opening the project: %w", err)
	}
	b := &boundary{Root: dir, aliases: map[string]string{}}
	names, _ := fs.Glob(dir.FS(), "*") // The pattern is valid.
	for _, name := range append(names, "app/etc/env.php") {
		if !isProtected(name) {
			continue
		}
		if target, err := b.follow(name); err == nil && target != name && target != "." {
			b.aliases[target] = name
		}
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && isSecret(name) {
			b.secrets = append(b.secrets, info)
		}
	}
	return b, nil
}

// Read returns a file of the project. It never leaves the project and never reads a file that holds
// secrets. For a missing file the error is fs.ErrNotExist.
func Read(root, path string) ([]byte, error) {
	b, err := openBoundary(root)
	if err != nil {
		return nil, err
	}
	defer b.close()
	if path, err = b.resolve(path, isSecret); err != nil {
		return nil, err
	}
	file, err := b.read(path)
	if err != nil {
		return nil, err
	}
	if file == nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return file.Content, nil
}

// Resolve returns where a write to a path would land, relative to the root, or why it is refused.
func Resolve(root, path string) (string, error) {
	b, err := openBoundary(root)
	if err != nil {
		return "", err
	}
	defer b.close()
	return b.resolve(path, isProtected)
}

func (b *boundary) close() { _ = b.Close() }

// Names are compared in any letter case, because some file systems do so.
func isSecret(path string) bool {
	parts := strings.Split(strings.ToLower(path), "/")
	return strings.EqualFold(path, "app/etc/env.php") || strings.EqualFold(path, "auth.json") ||
		slices.ContainsFunc(parts, func(part string) bool { return part == ".git" || strings.HasPrefix(part, ".env") })
}

func isProtected(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return isSecret(path) || strings.EqualFold(first, "vendor") || strings.EqualFold(first, "composer.json")
}

// resolve checks a path under every name that it has, and returns it without links.
func (b *boundary) resolve(given string, forbidden func(string) bool) (string, error) {
	const hint = "Give the path of a file of your own, relative to the project's root."
	if given == "" || len(given) > maxPathLength || !utf8.ValidString(given) || strings.ContainsRune(given, '\\') || strings.ContainsFunc(given, unicode.IsControl) {
		return "", fault.New(fault.InvalidArgument, hint, "%.100q is no usable path: a path has 1 to %d bytes, and no backslash or control character.", given, maxPathLength)
	}
	path := filepath.Clean(strings.TrimPrefix(given, b.Name()+"/"))
	if !filepath.IsLocal(path) {
		return "", fault.New(fault.Refused, hint, "%s is outside the project.", given)
	}
	target, err := b.follow(path)
	if err != nil {
		return "", fault.New(fault.Refused, hint, "%s cannot be used: %v.", given, err)
	}
	names := []string{path, target}
	for place, name := range b.aliases {
		if strings.HasPrefix(strings.ToLower(target)+"/", strings.ToLower(place)+"/") {
			names = append(names, name)
		}
	}
	if i := slices.IndexFunc(names, forbidden); i > 0 {
		return "", fault.New(fault.Refused, hint, "%s is protected, because a link makes it %s.", given, names[i])
	} else if i == 0 {
		return "", fault.New(fault.Refused, hint, "%s is protected.", given)
	}
	return target, nil
}

// follow resolves the links in the part of a path that exists.
func (b *boundary) follow(path string) (string, error) {
	known, rest := filepath.Join(b.Name(), path), ""
	for {
		_, err := os.Lstat(known)
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", fault.Cause(err)
		}
		known, rest = filepath.Dir(known), filepath.Join(filepath.Base(known), rest)
	}
	known, err := filepath.EvalSymlinks(known)
	if err != nil {
		return "", errors.New("it has a link that leads nowhere")
	}
	target, err := filepath.Rel(b.Name(), filepath.Join(known, rest))
	if err != nil || !filepath.IsLocal(target) {
		return "", errors.New("it has a link that leads outside the project")
	}
	return target, nil
}

// read returns the file at a resolved path, or nil if there is none.
func (b *boundary) read(path string) (*version, error) {
	unusable := func(why any) error {
		return fault.New(fault.Refused, "Move it away, or choose another path.", "%s cannot be read: %v.", path, why)
	}
	// Without O_NONBLOCK, opening a pipe would wait for a writer.
	file, err := b.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, unusable(fault.Cause(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, unusable(fault.Cause(err))
	case !info.Mode().IsRegular():
		return nil, unusable("it is no plain file")
	case slices.ContainsFunc(b.secrets, func(secret fs.FileInfo) bool { return os.SameFile(secret, info) }):
		return nil, unusable("it is another name of a file that holds secrets")
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, unusable(fault.Cause(err))
	}
	if len(content) > MaxFileSize {
		return nil, unusable(fmt.Sprintf("it is larger than %d MB", MaxFileSize>>20))
	}
	return &version{Content: content, Mode: info.Mode().Perm()}, nil
}

// reread is read for a path from the journal, which may have become a link since.
func (b *boundary) reread(path string) (*version, error) {
	target, err := b.resolve(path, isProtected)
	if err != nil {
		return nil, err
	}
	if target != path {
		return nil, fault.New(CodeConflict, "Put the file back in the place of the link.", "%s now leads to %s.", path, target)
	}
	return b.read(path)
}
