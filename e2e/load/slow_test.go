package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func TestSlowCallsHoldUpNobodyAndLeaveNothingStale(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "a class that writes to the test's own folder")
	harness.NotIn(t, harness.Production, "to run code")
	harness.Only(t, harness.Stdio)
	s, gate := newStack(t, shared(t)), t.TempDir()
	slow, fast := harness.Attach(t, s.endpoint, s.token), harness.Attach(t, s.endpoint, s.token)
	const file = "app/code/Load/Slow/Thing.php"
	s.store.Write(t, file, fmt.Sprintf(`<?php namespace Load\Slow; class Thing { public function before() {} }
		touch('%[1]s/' . getmypid()); while (!file_exists('%[1]s/open')) usleep(10000);`, gate))
	// The proxy is generated from the class that PHP has loaded, and kept for other workers.
	proxied := harness.Args{"timeout": 60, "code": `return array_values(array_intersect(['before', 'after'], get_class_methods('Load\Slow\Thing\Proxy')));`}
	fast.Call(t, "check-class", harness.Args{"className": `Magento\Catalog\Model\Product`})

	var held sync.WaitGroup
	open := func() {
		assert.NoError(t, os.WriteFile(filepath.Join(gate, "open"), nil, 0o600))
		held.Wait()
	}
	defer open()
	held.Go(func() { slow.Call(t, "check-class", harness.Args{"className": `Load\Slow\Thing`}) })
	held.Go(func() { assert.Equal(t, `["before"]`, slow.Call(t, "code-runner", proxied).Get("return").Raw) })
	require.Eventually(t, func() bool { arrived, _ := os.ReadDir(gate); return len(arrived) == 2 }, longWait, 10*time.Millisecond)

	fast.Call(t, "check-class", harness.Args{"className": `Magento\Catalog\Model\Product`})
	s.store.Write(t, file, `<?php namespace Load\Slow; class Thing { public function after() {} }`)
	open()
	assert.Equal(t, `["after"]`, fast.Call(t, "code-runner", proxied).Get("return").Raw)
}
