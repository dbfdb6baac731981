package tools

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/contracts/fault"
)

// steadyAttempts is how many times a reading is begun before it is given up.
const steadyAttempts = 3

// reading is a series of requests to the kept workers whose answers must fit together.
type reading struct {
	began time.Time
	stop  context.CancelFunc

	mu sync.Mutex
	// first holds the worker of each profile that answered first.
	first map[contracts.Profile]any
	mixed bool
}

type readingKey struct{}

// Steady runs read, and again if the files were edited between its requests. It must change nothing.
func Steady[T any](ctx context.Context, read func(context.Context) (T, error)) (result T, err error) {
	for range steadyAttempts {
		attempt, stop := context.WithCancel(ctx)
		r := &reading{began: time.Now(), stop: stop, first: map[contracts.Profile]any{}}
		found, err := read(context.WithValue(attempt, readingKey{}, r))
		if stop(); !r.mixed {
			return found, err
		}
	}
	return result, fault.New(fault.Cancelled, "Call again when the edits are done.", "The project's files kept changing while they were read.")
}

// Steadily is a handler that only reads, run by Steady.
func Steadily(handler Handler) Handler {
	return func(ctx context.Context, args json.RawMessage) (any, error) {
		return Steady(ctx, func(ctx context.Context) (any, error) { return handler(ctx, args) })
	}
}

// Answered tells the context's reading, if it has one, that a worker has answered.
//
// One worker's answers always fit together, since it is replaced when its files change. Another's fit
// with them unless it has read a file that was written after the reading began.
func Answered(ctx context.Context, profile contracts.Profile, worker any, readWrittenSince func(time.Time) bool) {
	r, ok := ctx.Value(readingKey{}).(*reading)
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.first[profile] == nil {
		r.first[profile] = worker
	}
	if r.first[profile] != worker && readWrittenSince(r.began) {
		r.mixed = true
		r.stop()
	}
}
