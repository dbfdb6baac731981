package worker

import (
	"context"
	"time"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/gateway/fresh"
	"github.com/bricklayer/bricklayer/tools"
)

// kept is a worker that serves many calls. Each has its own record of what it has read, so workers
// of any age answer from the files as they are when the call reaches them.
type kept struct {
	*process
	binary string
	files  *fresh.Set
}

func (k *kept) usable(binary string) bool {
	return k.alive() && k.binary == binary && !k.files.Changed()
}

func (k *kept) retire() {
	if k != nil {
		k.close()
		k.files.Close()
	}
}

func (s *Supervisor) askKept(ctx context.Context, profile contracts.Profile, request contracts.Request) (*contracts.Reply, []byte, error) {
	workers := s.pools[profile]
	leave, err := workers.places.take(ctx, tools.SessionOf(ctx).ID)
	if err != nil {
		return nil, nil, err
	}
	for since, retried := time.Now(), false; ; {
		held, err := workers.take(ctx, since)
		if err != nil {
			leave()
			return nil, nil, err
		}
		reused := held.worker != nil
		if reused && !held.worker.usable(s.options.Binary()) {
			workers.drop(held)
			continue
		}
		began := time.Now()
		reply, body, err := s.serve(ctx, profile, held, request)
		if err == nil {
			tools.Answered(ctx, profile, held.worker, func(moment time.Time) bool {
				held.worker.files.Add(reply.DependsOn, began)
				return held.worker.files.WrittenSince(moment)
			})
		}
		if err == nil && !reply.Spent {
			go func() { // The answer need not wait for this; the worker's next call does.
				held.worker.files.Add(reply.DependsOn, began)
				workers.give(held)
				leave()
			}()
			return reply, body, nil
		}
		// A kept worker may have been killed just before the call. These profiles only read, so asking again is safe.
		again := err != nil && reused && fault.From(err).Code == fault.WorkerDied && (!retried || held.worker.unheard)
		workers.drop(held)
		if !again {
			leave()
			return reply, body, err
		}
		retried = true
	}
}

// serve sends a request to a lease's worker, which it starts if there is none.
func (s *Supervisor) serve(ctx context.Context, profile contracts.Profile, held *lease, request contracts.Request) (*contracts.Reply, []byte, error) {
	var read []string
	if held.worker == nil {
		binary := s.options.Binary()
		started, err := s.start(ctx, profile, binary)
		if err != nil {
			return nil, nil, err
		}
		held.worker = &kept{started, binary, fresh.New(s.options.LongLived)}
		// A boot of its own tells a slow boot, which is worth waiting for, from a slow first call.
		if profile == contracts.Inspect && s.options.LongLived {
			reply, _, err := started.exchange(ctx, contracts.Request{Handler: `Ops\Ready`})
			if err != nil || reply.Error != nil {
				return reply, nil, err
			}
			read = reply.DependsOn
		}
		s.pools[profile].booted(held)
	} else {
		defer held.worker.killIfSilent()()
	}
	reply, body, err := held.worker.exchange(ctx, request)
	if err == nil {
		reply.DependsOn = append(read, reply.DependsOn...)
	}
	return reply, body, err
}
