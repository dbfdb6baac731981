package logs

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bricklayer/bricklayer/contracts/fault"
)

// Entry is one message of a log, however many lines it has.
type Entry struct {
	// File is the path that was asked for.
	File string
	// Offset is where the entry starts in the file's unpacked text.
	Offset int64
	// Time is zero if it is unknown. A report has its file's time.
	Time time.Time
	// Level is Monolog's name, also for PHP's own errors, whose Channel is "php". Either may be empty.
	Channel, Level string
	// Message is the text after the header, with its trace: valid UTF-8 with Unix line ends, 256 KB at most.
	Message string
	// Length is the size of the whole message, which is more than len(Message) if that was cut.
	Length int64
}

// Recent yields a file's entries from since on, newest first, until yield returns false. The path is
// in var/log or var/report, or is absolute; an absolute path must not come from a tool's arguments.
// An entry with no time counts as being as old as the file's last change.
func Recent(ctx context.Context, root, path string, since time.Time, yield func(Entry) bool) error {
	// Processes that share a log write slightly out of order.
	const disorder = time.Hour
	s, err := open(root, path)
	if err == nil {
		defer func() { _ = s.Close() }()
		err = s.backwards(ctx, "", func(entry Entry) bool {
			if entry.Time.IsZero() {
				return s.modified.Before(since) || yield(entry)
			}
			if entry.Time.Before(since) {
				return since.Sub(entry.Time) < disorder
			}
			return yield(entry)
		})
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", path, fault.Cause(err))
	}
	return nil
}

// newest yields a file's entries that contain a query, newest first.
func newest(ctx context.Context, root, path, query string, yield func(Entry) bool) error {
	s, err := open(root, path)
	if err != nil {
		return err
	}
	defer func() { _ = s.Close() }()
	return s.backwards(ctx, query, yield)
}

// backwards yields the entries that contain a query, newest first.
func (s *source) backwards(ctx context.Context, query string, yield func(Entry) bool) error {
	if !s.seekable() {
		return s.replay(ctx, query, yield)
	}
	var times clock
	for from, end := s.size, s.size; from > 0 && ctx.Err() == nil; {
		to := from
		from = max(to-blockSize/4, 0)
		start, err := s.firstStart(from, to)
		if err != nil {
			return err
		}
		if start == to {
			continue
		}
		var entries []Entry
		if err := s.scan(ctx, span{start, end}, query, func(r *record) bool {
			entries = append(entries, r.entry(s.path, times.read(&r.header), blockSize))
			return true
		}); err != nil {
			return err
		}
		if end = start; !yieldReversed(entries, yield) {
			return nil
		}
	}
	return ctx.Err()
}

// replay reads a gzipped file from its start and keeps the last entries; if more are wanted, it reads it again.
// What precedes the damage in a damaged file is yielded before the error is returned.
func (s *source) replay(ctx context.Context, query string, yield func(Entry) bool) (damage error) {
	const budget, overhead = 16 << 20, 200
	var times clock
	for before, more := int64(math.MaxInt64), true; more; {
		var entries []Entry
		size := 0
		more = false
		err := s.scan(ctx, span{0, s.size}, query, func(r *record) bool {
			if r.offset >= before {
				return false
			}
			entry := r.entry(s.path, times.read(&r.header), blockSize)
			entries, size = append(entries, entry), size+len(entry.Message)+overhead
			for size > budget {
				entries, size, more = entries[1:], size-len(entries[0].Message)-overhead, true
			}
			return true
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			damage = err
		}
		if !yieldReversed(entries, yield) || len(entries) == 0 {
			break
		}
		before = entries[0].Offset
	}
	return damage
}

func yieldReversed(entries []Entry, yield func(Entry) bool) bool {
	for _, entry := range slices.Backward(entries) {
		if !yield(entry) {
			return false
		}
	}
	return true
}

// entry copies a record, with at most limit bytes of its message.
func (r *record) entry(file string, at time.Time, limit int) Entry {
	text := strings.ToValidUTF8(strings.ReplaceAll(string(r.text), "\r\n", "\n"), "\uFFFD")
	length := int64(len(text)) + r.dropped
	if r.dropped > 0 {
		limit = min(limit, len(text)-1)
	}
	return Entry{
		File: file, Offset: r.offset, Time: at, Message: Shorten(text, limit), Length: length,
		Channel: string(bytes.ToValidUTF8(r.channel, nil)), Level: string(r.level),
	}
}

// Shorten cuts a text to at most limit bytes. It cuts only at whitespace or, in compact JSON and XML,
// at a comma or >, because the masker would not know any other part of a secret.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := strings.LastIndexAny(text[:limit+1], " \t\r\n")
	if end < limit/2 {
		end = max(end, strings.LastIndexAny(text[:limit+1], ",>"), 0)
	}
	return strings.Clone(text[:end])
}
