package bridge_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func await(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 2*time.Minute, 10*time.Millisecond)
}

func exists(path string) func() bool {
	return func() bool { _, err := os.Lstat(path); return err == nil }
}

// begin starts a call that asks for progress, and returns the function that waits for its result.
func begin(t *testing.T, c *harness.Client, tool string, args harness.Args) func() gjson.Result {
	t.Helper()
	result := make(chan string, 1)
	go func() {
		defer close(result)
		params := mcp.CallToolParams{Name: tool, Arguments: args, Meta: &mcp.Meta{ProgressToken: "p"}}
		if reply, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: params}); err == nil {
			result <- reply.Content[0].(mcp.TextContent).Text
		}
	}()
	return func() gjson.Result { return gjson.Parse(<-result) }
}

// hold returns once a call that could write is running. It runs until release.
func hold(t *testing.T, c *harness.Client) (dir string, release func(), result func() gjson.Result) {
	t.Helper()
	dir = t.TempDir()
	result = begin(t, c, "hold", harness.Args{"dir": dir})
	await(t, exists(dir+"/started"))
	return dir, func() { require.NoError(t, os.WriteFile(dir+"/go", nil, 0o600)) }, result
}

func TestAWriteRunsOnceWhateverStops(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	harness.NotIn(t, harness.Production, "to run code")
	s, address := store(t), socket(t)
	s.Write(t, ".bricklayer/tools/Own.php", ownTools)
	b, c := startBridge(t, s.Root, address), gateway(t, address)
	c.Call(t, "code-runner", harness.Args{"mode": "define", "code": "function twice($n) { return 2 * $n; }"})

	t.Log("the gateway is killed")
	doomed := gateway(t, address)
	dir, release, _ := hold(t, doomed)
	require.NoError(t, doomed.Process().Kill())
	c.Call(t, "development-context", harness.Args{"category": "list"})
	release()
	await(t, exists(dir+"/finished"))

	t.Log("the bridge drains, and the client sees progress meanwhile")
	progress := make(chan struct{}, 1000)
	c.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == "notifications/progress" {
			progress <- struct{}{}
		}
	})
	_, release, result := hold(t, c)
	<-progress
	require.NoError(t, b.Cmd.Process.Signal(syscall.SIGTERM))
	await(t, func() bool { return !exists(address)() })
	next := startBridge(t, s.Root, address)
	assert.Contains(t, c.Call(t, "code-runner", harness.Args{"code": "return twice(617283);"}).Raw, "1234566")
	release()
	assert.True(t, result().Get("done").Bool())
	<-b.Exited
	assert.Zero(t, b.Cmd.ProcessState.ExitCode())

	t.Log("the bridge is killed")
	dir, release, result = hold(t, c)
	defer release()
	next.kill(t)
	startBridge(t, s.Root, address)
	assert.Equal(t, "outcome_unknown", result().Get("code").Str)
	started, err := os.ReadFile(filepath.Join(dir, "started"))
	require.NoError(t, err)
	assert.Equal(t, "x", string(started))
}

func TestAReadIsAnsweredByTheNextBridge(t *testing.T) {
	s, address := store(t), socket(t)
	b, c := startBridge(t, s.Root, address), gateway(t, address)
	lock, err := s.DB.Conn(t.Context())
	require.NoError(t, err)
	defer func() { _ = lock.Close() }()
	_, err = lock.ExecContext(t.Context(), "LOCK TABLES review_status WRITE")
	require.NoError(t, err)
	result := begin(t, c, "database-query", harness.Args{"query": "SELECT status_code FROM review_status"})
	await(t, func() bool {
		return s.Value(t, "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND STATE LIKE 'Waiting for table%'") != "0"
	})
	// The next bridge is up before the gateway needs it, however slow the machine is.
	require.NoError(t, os.Remove(address))
	startBridge(t, s.Root, address)
	b.kill(t)
	_, err = lock.ExecContext(t.Context(), "UNLOCK TABLES")
	require.NoError(t, err)
	assert.Contains(t, result().Raw, "Approved")
}

func TestAFrozenBridgeIsNoticed(t *testing.T) {
	t.Parallel()
	b := startBridge(t, t.TempDir(), socket(t))
	c, args := gateway(t, b.address), harness.Args{"category": "list"}
	c.Call(t, "development-context", args)
	require.NoError(t, b.Cmd.Process.Signal(syscall.SIGSTOP))
	await(t, func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(b.Cmd.Process.Pid)).Output()
		return bytes.HasPrefix(state, []byte("T"))
	})
	result, _ := c.Try(t, "generate-module", harness.Args{"vendor": "Acme", "module": "Notes"})
	require.NoError(t, b.Cmd.Process.Signal(syscall.SIGCONT))
	assert.Equal(t, "bridge_unreachable", result.Get("code").Str, "the write was never started")
	c.Call(t, "development-context", args)
}

func TestAnyCallNamesAMissingBridge(t *testing.T) {
	t.Parallel()
	address := socket(t)
	assert.Contains(t, gateway(t, address).Fail(t, "bridge_unreachable", "a-project-tool", nil).Get("message").Str, address)
}
