package logs

import (
	"context"
	"errors"
	"hash/maphash"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/bricklayer/bricklayer/contracts/fault"
)

const (
	// maxReaders bounds the memory of a sweep: each reader has its own groups.
	maxReaders = 3
	// minSpan is the least that is worth a reader.
	minSpan = 4 << 20
	// margin is left before a call's deadline, so that a sweep can still answer with what it has.
	margin = 5 * time.Second
)

// sweep reads whole files and groups their entries.
type sweep struct {
	root, query string
	// errorsSince, unless it is zero, leaves only the errors from that time on.
	errorsSince time.Time

	seed     maphash.Seed
	readers  []*reader
	read     int
	problems []problem
}

// reader is what one goroutine of a sweep has seen.
type reader struct {
	*groups
	times   clock
	undated int
	err     error
}

func newSweep(root string, skipped []problem) *sweep {
	s := &sweep{root: root, seed: maphash.MakeSeed(), problems: skipped}
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		s.readers = append(s.readers, &reader{})
	}
	return s
}

// inTime returns a context that ends shortly before the call does.
func inTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithDeadline(ctx, deadline.Add(-margin))
	}
	return context.WithCancel(ctx)
}

// group returns the groups of some files.
func (s *sweep) group(ctx context.Context, files []File) *groups {
	for _, r := range s.readers {
		r.groups = newGroups(s.seed)
	}
	for i := range files {
		if err := s.file(ctx, &files[i]); err != nil {
			s.problems = append(s.problems, problemOf(files[i].Path, err))
		}
	}
	all := s.readers[0].groups
	for _, r := range s.readers[1:] {
		all.merge(r.groups)
	}
	return all
}

func problemOf(path string, err error) problem {
	if errors.Is(err, context.DeadlineExceeded) {
		return problem{File: path, Reason: "the call's time ran out before the file's end; name one file to give it all the time"}
	}
	return problem{File: path, Reason: fault.Cause(err).Error()}
}

func (s *sweep) file(ctx context.Context, file *File) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	source, err := open(s.root, file.Path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	spans, err := source.split(len(s.readers))
	if err != nil {
		return err
	}
	s.read++
	var running sync.WaitGroup
	for i, part := range spans {
		r := s.readers[i]
		running.Go(func() {
			r.err = source.scan(ctx, part, s.query, func(entry *record) bool {
				r.count(entry, file, s.errorsSince)
				return true
			})
		})
	}
	running.Wait()
	if failed := slices.IndexFunc(s.readers[:len(spans)], func(r *reader) bool { return r.err != nil }); failed >= 0 {
		return s.readers[failed].err
	}
	return nil
}

func (r *reader) count(entry *record, file *File, errorsSince time.Time) {
	all := errorsSince.IsZero()
	if !all && severity(entry.level) < errorSeverity {
		return
	}
	switch at := r.times.read(&entry.header); {
	case all || !at.Before(errorsSince):
		r.add(entry, file, at)
	case at.IsZero():
		r.undated++
	}
}

// split divides a file into at most n spans.
func (s *source) split(n int) ([]span, error) {
	spans, parts := []span{{0, s.size}}, min(int64(n), s.size/minSpan)
	for i := int64(1); i < parts && s.seekable(); i++ {
		from := s.size / parts * i
		start, err := s.firstStart(from, from+blockSize)
		if err != nil {
			return nil, err
		}
		if start < from+blockSize {
			spans[len(spans)-1].to = start
			spans = append(spans, span{start, s.size})
		}
	}
	return spans, nil
}
