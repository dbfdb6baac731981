// Package load_test has many clients use one gateway while things go wrong under them.
package load_test

import (
	"crypto/rand"
	"log/slog"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

var shared = harness.Shared(harness.Setup{})

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // Every client would log its listening.
	harness.MainOnce(m)
}

// stack is an HTTP gateway in front of a bridge.
type stack struct {
	store           *harness.Store
	socket          string
	bridge          *harness.Server
	endpoint, token string
}

func newStack(t *testing.T, store *harness.Store) *stack {
	t.Helper()
	s := &stack{store: store, socket: filepath.Join(shortFolder(t), "s"), token: rand.Text()}
	s.startBridge(t)
	gateway := harness.Command(t, t.TempDir(), "mcp", "--transport=http", "--port=0", "--bridge", s.socket)
	gateway.Env = append(gateway.Env, "BRICKLAYER_HTTP_TOKEN="+s.token)
	s.endpoint = harness.Start(t, gateway).Endpoint(t)
	return s
}

func (s *stack) startBridge(t *testing.T) {
	t.Helper()
	s.bridge = harness.Start(t, harness.Command(t, s.store.Root, "bridge", "--listen", s.socket))
	s.bridge.Await(t, regexp.QuoteMeta(s.socket))
}

func TestClientsGetTheirOwnAnswersWhileTheBridgeRestarts(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	harness.NotIn(t, harness.Production, "to run code")
	harness.Only(t, harness.Stdio)
	s := newStack(t, shared(t))
	w := newWorkload(t, s.store, clients, func() *harness.Client { return harness.Attach(t, s.endpoint, s.token) })

	restart := func(signal syscall.Signal) disturbance {
		return disturbance{anyCall: []string{"bridge_unreachable"}, writes: []string{"outcome_unknown"}, cause: func() {
			outcome := w.duringAWrite(t, func() {
				require.NoError(t, s.bridge.Cmd.Process.Signal(signal))
				if signal == syscall.SIGKILL {
					<-s.bridge.Exited
					s.startBridge(t) // A gateway that repeats the write finds a bridge to take it.
				}
			})
			if signal == syscall.SIGKILL {
				assert.Equal(t, "outcome_unknown", outcome)
			} else {
				<-s.bridge.Exited
				s.startBridge(t)
			}
			for limit := time.Now().Add(longWait); ; time.Sleep(10 * time.Millisecond) {
				result, failed := w.operator.Try(t, "database-query", harness.Args{"query": "SELECT 1"})
				if !failed {
					return
				}
				require.True(t, time.Now().Before(limit), result.Raw)
			}
		}}
	}
	// This one explains no error, and must leave the other clients' functions and a slow call alone.
	reinitialize := disturbance{cause: func() {
		assert.Equal(t, answered, w.duringAWrite(t, func() { w.operator.Call(t, "reinitialize", nil) }))
	}}
	w.run(t, 10_000, restart(syscall.SIGTERM), restart(syscall.SIGKILL), reinitialize, restart(syscall.SIGKILL), restart(syscall.SIGTERM))
}
