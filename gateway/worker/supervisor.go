// Package worker starts, watches and replaces the PHP workers of one store.
package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/bricklayer/bricklayer/contracts"
)

// Options configure a Supervisor.
type Options struct {
	Root     string
	StateDir string
	// Driver names the runtime's folder in the worker's source. The default is Magento.
	Driver string
	// Binary gives the interpreter. When it changes, the workers are replaced.
	Binary func() string
	// OnSecrets receives the credentials that a worker has read, before its reply is used.
	OnSecrets func([]string)
	// LongLived says that the process will make many calls.
	LongLived bool
}

// Supervisor keeps workers for each profile that only reads, and replaces one when it dies or its
// files change. The other profiles get a process for each call.
type Supervisor struct {
	options Options
	pools   map[contracts.Profile]*pool
	// oneCall is shared by the profiles that have no pool.
	oneCall *places
	spares  spares
	closing context.Context
	close   context.CancelFunc
}

// New returns a supervisor. Workers start when they are first needed.
func New(options Options) *Supervisor {
	s := &Supervisor{
		options: options, oneCall: newPlaces(), spares: spares{patience: bootPatience},
		pools: map[contracts.Profile]*pool{contracts.Bare: newPool(), contracts.Inspect: newPool()},
	}
	s.closing, s.close = context.WithCancel(context.Background())
	return s
}

// Ask calls a PHP handler with named arguments and decodes its result into result.
func (s *Supervisor) Ask(ctx context.Context, profile contracts.Profile, handler string, args, result any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()

	ask := s.askOnce
	if s.pools[profile] != nil {
		ask = s.askKept
	}
	reply, body, err := ask(ctx, profile, contracts.Request{Handler: handler, Args: args})
	if err != nil {
		return err
	}
	s.options.OnSecrets(reply.Secrets)
	if reply.Error != nil {
		return reply.Error.Fault()
	}
	if raw, ok := result.(*json.RawMessage); ok {
		*raw = body
		return nil
	}
	if err := json.Unmarshal(body, result); err != nil {
		return fmt.Errorf("decoding the result of %s: %w", handler, err)
	}
	return nil
}

func (s *Supervisor) start(ctx context.Context, profile contracts.Profile, binary string) (*process, error) {
	if err := s.closing.Err(); err != nil {
		return nil, err
	}
	script, err := unpack(s.options.StateDir)
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(binary, filepath.Separator) && !filepath.IsAbs(binary) {
		binary = filepath.Join(s.options.Root, binary)
	}
	var args []string
	for _, setting := range append([]string{
		"display_errors=stderr", "log_errors=0", "html_errors=0", "memory_limit=2G", "max_execution_time=0",
		"zend.exception_ignore_args=1", // Arguments in a stack trace may be secrets.
		"opcache.enable_cli=0",         // Its file cache could serve code from before an edit.
		"xdebug.mode=off",
	}, limits(profile)...) {
		args = append(args, "-d", setting)
	}
	cmd := exec.Command(binary, append(args, script, s.options.Root, s.options.StateDir, string(profile), cmp.Or(s.options.Driver, "Magento"))...)
	cmd.Dir = s.options.Root
	return start(ctx, cmd, profile == contracts.Act || profile == contracts.RunWrites)
}

// Restart has new workers serve every later call. It neither waits for nor ends the calls in progress.
func (s *Supervisor) Restart(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.spares.discard()
	for _, workers := range s.pools {
		workers.restart()
	}
	return nil
}

// Close ends all calls and workers.
func (s *Supervisor) Close() {
	s.close()
	for _, workers := range s.pools {
		workers.restart()
		workers.places.awaitEmpty()
	}
	s.oneCall.awaitEmpty()
	s.spares.discard()
}

// secondsLeft is the worker's own deadline, a little after the gateway's. Zero means none.
func secondsLeft(ctx context.Context) int {
	deadline, ok := ctx.Deadline()
	if !ok {
		return 0
	}
	return max(int(time.Until(deadline).Seconds()), 0) + 2
}
