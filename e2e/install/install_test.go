// Package install_test checks install and update: on the real store, and through stand-ins for the container tools.
package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainOnce(m) }

func TestCommands(t *testing.T) {
	binary := harness.Binary(t)
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("BRICKLAYER", binary)
		env.Setenv("BRICKLAYER_STATE_DIR", filepath.Join(env.WorkDir, "state"))
		return nil
	}})
}

func TestAClientGetsAnswersThroughTheWrittenConfig(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	store := harness.NewStore(t, harness.Setup{})
	out := harness.Output(t, harness.Command(t, store.Path("app/etc"), "install", "-n", "-a", "claude-code", "-a", "phpstorm", "-e", "native"))
	assert.Contains(t, out, "PASS  boot")
	assert.Equal(t, !harness.In(harness.Production), gjson.Get(store.Read(t, ".bricklayer.json"), "tools.code-runner.enabled").Bool())

	// Junie does not start its servers in the project.
	for config, dir := range map[string]string{".mcp.json": store.Root, ".junie/mcp/mcp.json": os.TempDir()} {
		entry := gjson.Get(store.Read(t, config), "mcpServers.magento-bricklayer")
		cmd := exec.Command(entry.Get("command").Str, harness.Texts(entry.Get("args"))...)
		cmd.Dir, cmd.Env = dir, harness.Environment()
		answer := harness.Stdio.Connect(t, cmd).Call(t, "check-class", harness.Args{"className": `Magento\Catalog\Api\ProductRepositoryInterface`})
		assert.Equal(t, `Magento\Catalog\Model\ProductRepository`, answer.Get("di_configuration.preference").Str, config)
	}
}
