package worker_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/gateway/worker"
	"github.com/bricklayer/bricklayer/tools"
)

// bench is a bare worker on real PHP. It only includes env.php, so the tests put their PHP there.
type bench struct {
	*worker.Supervisor
	root    string
	binary  string
	mu      sync.Mutex
	secrets []string
}

func newBench(t *testing.T) *bench {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	b := &bench{root: root, binary: "php"}
	require.NoError(t, os.MkdirAll(b.root+"/app/etc", 0o700))
	require.NoError(t, os.WriteFile(b.root+"/app/etc/config.php", []byte("<?php return [];"), 0o600))
	b.env(t, "")
	b.Supervisor = worker.New(worker.Options{
		Root: b.root, StateDir: t.TempDir(), LongLived: true, Binary: func() string { return b.binary },
		OnSecrets: func(secrets []string) { b.mu.Lock(); b.secrets = secrets; b.mu.Unlock() },
	})
	t.Cleanup(b.Close)
	return b
}

func (b *bench) env(t *testing.T, code string) {
	t.Helper()
	require.NoError(t, os.WriteFile(b.root+"/app/etc/env.php", []byte("<?php\n"+code+"\nreturn ['MAGE_MODE' => 'developer'];"), 0o600))
}

func (b *bench) mode(t *testing.T) string {
	t.Helper()
	mode, err := tools.DeployMode(t.Context(), b)
	require.NoError(t, err)
	return mode
}

func TestAWorkerIsKeptUntilItsFilesChange(t *testing.T) {
	b := newBench(t)
	b.env(t, "return ['MAGE_MODE' => (string) getmypid()];")
	assert.Eventually(t, func() bool { first := b.mode(t); return first == b.mode(t) }, time.Minute, time.Millisecond)
	b.env(t, "return ['MAGE_MODE' => 'production', 'crypt' => ['key' => \"old\\nnew\"], 'db' => ['password' => '#env(UNSET, \"pw\")']];")
	assert.Equal(t, "production", b.mode(t))
	assert.Equal(t, []string{"old", "new", "pw"}, b.secrets)
}

func TestAWorkerThatHoldsMuchMemoryIsReplaced(t *testing.T) {
	for _, tc := range []struct{ megabytes, calls, least, most int }{{100, 300, 42, 300}, {200, 100, 2, 41}, {300, 3, 1, 1}} {
		b := newBench(t)
		b.env(t, fmt.Sprintf("$GLOBALS['held'] ??= str_repeat('x', %d << 20); return ['MAGE_MODE' => (string) getmypid()];", tc.megabytes))
		served, most := map[string]int{}, 0
		for range tc.calls {
			pid := b.mode(t)
			served[pid]++
			most = max(most, served[pid])
		}
		assert.True(t, tc.least <= most && most <= tc.most, "a worker with %d MB served %d calls", tc.megabytes, most)
	}
}

func TestLargeFramesAndNoise(t *testing.T) {
	b := newBench(t)
	b.env(t, `echo 'a'; fwrite(STDOUT, str_repeat('b', 1 << 20)); fwrite(STDERR, 'c'); echo $undefined;
		return ['MAGE_MODE' => str_repeat('é', 1 << 20) . "\xff"];`)
	var mode string
	require.NoError(t, b.Ask(t.Context(), contracts.Bare, `Ops\Mode`, map[string]any{"unused": strings.Repeat("x", 3<<20)}, &mode))
	assert.Equal(t, strings.Repeat("é", 1<<20)+"\ufffd", mode)
}

func TestFaultsNameTheirCauseAndPass(t *testing.T) {
	b := newBench(t)
	for _, tc := range []struct{ code, kind, message string }{
		{"nope();", "php_error", "nope(), at app/etc/env.php:2"},
		{"function a() {} function a() {}", "php_error", "Cannot redeclare"},
		{"exit('bye');", "php_exit", "It printed: bye"},
		{"ini_set('memory_limit', '8M'); for ($a = []; ; $a[] = str_repeat('x', 999));", "php_error", "memory size"},
		{"throw new Exception('outer', 0, new Exception('inner'));", "magento_error", "inner"},
		{"fwrite(STDERR, 'last words'); exec('kill -9 ' . getmypid());", fault.WorkerDied, "signal: killed. It printed: last words"},
		{"return 5;", "not_installed", "app/etc/env.php"},
	} {
		b.env(t, tc.code)
		_, err := tools.DeployMode(t.Context(), b)
		require.ErrorContains(t, err, tc.message)
		assert.Equal(t, tc.kind, fault.From(err).Code)
		b.env(t, "")
		assert.Equal(t, "developer", b.mode(t))
	}
}

func TestADeadlineEndsTheCall(t *testing.T) {
	b := newBench(t)
	b.env(t, "sleep(600);")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := tools.DeployMode(ctx, b)
	assert.Equal(t, fault.Timeout, fault.From(err).Code)
	b.env(t, "")
	assert.Equal(t, "developer", b.mode(t))
}

func TestAnInterpreterThatIsNotPHP(t *testing.T) {
	b := newBench(t)
	for binary, message := range map[string]string{"no-such-php": "not found", "false": "exit status 1", "app/etc": "cannot be started"} {
		b.binary = binary
		_, err := tools.DeployMode(t.Context(), b)
		require.ErrorContains(t, err, message)
		assert.Contains(t, fault.From(err).Hint, "php.binary")
	}
	b.binary = "php"
	assert.Equal(t, "developer", b.mode(t))
}

func TestConcurrentCalls(t *testing.T) {
	b := newBench(t)
	var calls sync.WaitGroup
	for range 50 {
		calls.Go(func() { assert.Equal(t, "developer", b.mode(t)) })
	}
	calls.Wait()
}

// The tests of one-call workers end in env.php, which every profile reads before it boots Magento.

func TestARequestThatCanWriteIsSentOnce(t *testing.T) {
	for name, end := range map[string]string{
		"killed": "exec('kill -9 ' . getmypid());", "exit": "exit;", "fatal": "function a() {} if (1) { function a() {} }", "late": "sleep(600);",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.env(t, "file_put_contents('received', 'x', FILE_APPEND);"+end)
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
			defer cancel()
			err := b.Ask(ctx, contracts.Act, `Ops\Mode`, nil, nil)
			assert.Equal(t, fault.OutcomeUnknown, fault.From(err).Code)
			received, err := os.ReadFile(b.root + "/received")
			require.NoError(t, err)
			assert.Equal(t, "x", string(received))
		})
	}
}

func TestAWorkerThatCanWriteEndsNormallyBeforeTheAnswer(t *testing.T) {
	b := newBench(t)
	b.env(t, "register_shutdown_function(function () { usleep(100000); touch('ended'); }); throw new Exception('no');")
	assert.Equal(t, "magento_error", fault.From(b.Ask(t.Context(), contracts.Act, `Ops\Mode`, nil, nil)).Code)
	assert.FileExists(t, b.root+"/ended")
}

func TestOneCallWorkersAreBounded(t *testing.T) {
	b := newBench(t)
	b.env(t, `file_put_contents('steps', '+', FILE_APPEND); usleep(300000); file_put_contents('steps', '-', FILE_APPEND); return 0;`)
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { assert.Error(t, b.Ask(t.Context(), contracts.Act, `Ops\Mode`, nil, nil)) })
	}
	calls.Wait()
	steps, err := os.ReadFile(b.root + "/steps")
	require.NoError(t, err)
	require.Len(t, steps, 20)
	for i := range steps {
		assert.LessOrEqual(t, 2*strings.Count(string(steps[:i]), "+")-i, 4)
	}
}
