package secrets_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// inFirstCalls makes each call in a process that has learned nothing yet, and reads its standard error too.
func (p planted) inFirstCalls(t *testing.T, store *harness.Store, command func(...string) *exec.Cmd) {
	t.Helper()
	first := func(c call) {
		args, err := json.Marshal(c.args)
		require.NoError(t, err)
		out, _ := command("call", c.tool, "--json", string(args)).CombinedOutput() // Some of these fail on purpose.
		assert.Contains(t, string(out), "MASKED", c)
		assert.Empty(t, p.foundIn(string(out)), c)
	}
	store.Write(t, "var/told", p.recognisable())
	const told = `file_get_contents('var/told')`
	store.Write(t, ".bricklayer/tools/Tell.php", `<?php #[McpTool(name: 'tell', description: 'Use to tell.')] final class Tell {
		public function __invoke(): array { fwrite(STDERR, `+told+`); return [`+told+` => `+told+`]; } }`)
	store.Write(t, "app/code/Acme/Erp/Test/Unit/TellTest.php", `<?php namespace Acme\Erp\Test\Unit;
		class TellTest extends \PHPUnit\Framework\TestCase { public function testIt(): void { echo `+told+`; $this->assertSame('', `+told+`); } }`)
	if !harness.In(harness.Production) {
		first(call{"tell", harness.Args{}})
		first(call{"framework__run_tests", harness.Args{"paths": []string{"app/code/Acme/Erp/Test/Unit"}}})
		first(snippet(`echo file_get_contents('auth.json'); throw new \Exception(` + told + `);`))
	}
	first(call{"diagnose-error", harness.Args{"text": "Exception: " + p.recognisable()}})

	store.Write(t, "api/erp.yaml", "# "+p["redis"]+" "+p["composer token"]+"\n")
	first(call{"framework__read_spec", harness.Args{"path": "api/erp.yaml"}})
	// A change's diff quotes the lines around it.
	store.Write(t, "api/erp.yaml", "module: Acme_Erp\nendpoint: {method: GET, path: /V1/erp}\ndomain: {class: Acme\\Erp\\Ping}\n")
	store.Write(t, "app/code/Acme/Erp/etc/webapi.xml", "<routes>\n<!-- "+p["redis"]+" "+p["composer token"]+" -->\n</routes>\n")
	first(call{"framework__scaffold", harness.Args{"spec_path": "api/erp.yaml", "dry_run": true}})
	harness.Output(t, command("call", "framework__scaffold", "spec_path=api/erp.yaml")) // For the journal.

	store.EditEnv(t, `$env['db']['connection']['default']['host'] = '127.0.0.1:`+harness.ClosedPort(t)+`';`)
	first(call{"log", harness.Args{"action": "read"}})
	first(call{"diagnose-error", harness.Args{"pattern": "Cannot sign in"}})
}

// behindPaths gives the files that hold secrets to each tool that takes a path.
func (p planted) behindPaths(t *testing.T, client *harness.Client) {
	t.Helper()
	for _, file := range []string{"app/etc/env.php", "auth.json", "var/session/sess_" + p["session file name"]} {
		for _, c := range []call{
			{"log", harness.Args{"action": "read", "file": file}}, {"log", harness.Args{"action": "read", "file": "../../" + file}},
			{"diagnose-error", harness.Args{"text": "Exception: No in " + file + ":1", "verbosity": "detailed"}},
			{"framework__read_spec", harness.Args{"path": "api/../" + file}}, {"framework__check_drift", harness.Args{"spec_path": file}},
			{"framework__describe_endpoint", harness.Args{"spec_path": file}}, {"wiring-diff", harness.Args{"snapshot": file}},
			{"development-context", harness.Args{"category": "../" + file}},
		} {
			result, _ := client.Try(t, c.tool, c.args)
			assert.Subset(t, []string{"session file name"}, p.foundIn(result.Raw), c) // The caller gave that name.
		}
	}
}

// inState allows a secret only in the journal, which must restore a file as it was, and only behind a private folder.
func (p planted) inState(t *testing.T, state string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(state, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // A worker may have removed it.
		}
		text, _ := os.ReadFile(path)
		if places := p.foundIn(string(text)); places != nil {
			assert.Regexp(t, `journal`, path, places)
			assert.True(t, private(state, path), "%s has %v", path, places)
		}
		return nil
	}))
}

// private says whether a file, or a folder between it and top, is closed to other users.
func private(top, path string) bool {
	for ; path != top; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 == 0 {
			return true
		}
	}
	return false
}
