package bridge_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const ownTools = `<?php
final class Own
{
    #[McpTool(name: 'environment', description: 'Use to list the variables.')]
    public function environment(): array
    {
        return ['names' => array_keys(getenv())];
    }

    #[McpTool(name: 'hold', description: 'Use to wait for a file.')]
    public function hold(string $dir): array
    {
        file_put_contents("$dir/started", 'x', FILE_APPEND);
        while (is_dir($dir) && !file_exists("$dir/go")) {
            usleep(10000);
            clearstatcache();
        }
        touch("$dir/finished");
        return ['done' => true];
    }
}
`

func listed(t *testing.T, c *harness.Client) []mcp.Tool {
	t.Helper()
	list, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	require.NoError(t, err)
	return list.Tools
}

func TestAGatewayWithoutPHPAnswersAsALocalOne(t *testing.T) {
	s, address := store(t), socket(t)
	s.Write(t, ".bricklayer/tools/Own.php", ownTools)
	s.Write(t, ".bricklayer/skills/house/SKILL.md", "# House rules\n\nNo <b>preferences</b>.\n")
	early := gateway(t, address)
	assert.Contains(t, early.Instructions, "did not serve")
	assert.NotEmpty(t, listed(t, early))

	startBridge(t, s.Root, address)
	local, remote := harness.Serve(t, s.Root), gateway(t, address)
	assert.Equal(t, local.Instructions, remote.Instructions)
	assert.Equal(t, listed(t, local), listed(t, remote))
	assert.Equal(t, listed(t, local), listed(t, early))
	assert.Equal(t, harness.Output(t, command(t, s.Root, "tools", "--json")), harness.Output(t, front(t, address, "tools", "--json")))
	for tool, args := range map[string]harness.Args{
		"plugin-list":         {"className": `Magento\Framework\App\FrontController`, "area": "frontend"},
		"check-class":         {"className": `Magento\Catalog\Model\Prodcut`},
		"module-list":         {"pageSize": "many"},
		"development-context": {"category": "house"},
		"batch-execute":       {"operations_json": `[{"tool":"module-list"},{"tool":"search-tools","params":{"query":"variables"}}]`},
	} {
		want, wantFailed := local.Try(t, tool, args)
		got, failed := remote.Try(t, tool, args)
		assert.Equal(t, want.Raw, got.Raw, tool)
		assert.Equal(t, wantFailed, failed, tool)
	}

	read := func(c *harness.Client, page string) (*mcp.ReadResourceResult, error) {
		return c.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: "magento://skills/" + page}})
	}
	page, err := read(remote, "house")
	require.NoError(t, err)
	assert.Contains(t, page.Contents[0].(mcp.TextResourceContents).Text, "No <b>preferences</b>.")
	_, err = read(remote, "huose")
	assert.ErrorContains(t, err, "Near matches")

	enabled := harness.Args{"enabledOnly": true, "count_only": true}
	before := remote.Call(t, "module-list", enabled).Raw
	s.Replace(t, "app/etc/config.php", "'Magento_Wishlist' => 1", "'Magento_Wishlist' => 0")
	after := remote.Call(t, "module-list", enabled).Raw
	assert.NotEqual(t, before, after, "an edit shows at once")
	assert.Equal(t, local.Call(t, "module-list", enabled).Raw, after)
}

type user struct{ action mcp.ElicitationResponseAction }

func (u user) Elicit(context.Context, mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: u.action}}, nil
}

func TestTheGatewaysUserConfirmsAndTheBridgeAudits(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	harness.NotIn(t, harness.Production, "to choose the guards itself")
	const file = "app/code/Acme/Notes/registration.php"
	s, state := store(t), t.TempDir()
	b := startBridge(t, s.Root, socket(t), "BRICKLAYER_STATE_DIR="+state, "BRICKLAYER_TOOLS_GENERATE_MODULE_ENABLED=true")
	s.Write(t, file, "<?php // mine\n")
	args := harness.Args{"vendor": "Acme", "module": "Notes", "force": true}
	as := func(action mcp.ElicitationResponseAction) *harness.Client {
		return harness.ConnectAs(t, front(t, b.address, "mcp"), "2025-11-25", client.WithElicitationHandler(user{action}))
	}
	as("decline").Fail(t, "refused", "generate-module", args)
	assert.Contains(t, s.Read(t, file), "mine")
	as("accept").Call(t, "generate-module", args)
	assert.Contains(t, s.Read(t, file), "Acme_Notes")

	logs, err := filepath.Glob(state + "/*/audit.log")
	require.NoError(t, err)
	require.Len(t, logs, 1)
	log, err := os.ReadFile(logs[0])
	require.NoError(t, err)
	assert.Equal(t, []string{"refused", "ok"}, harness.Texts(gjson.GetBytes(log, "..#.outcome")))
}

func TestWhoseSettingsApply(t *testing.T) {
	const (
		on  = "BRICKLAYER_TOOLS_GENERATE_MODULE_ENABLED=true"
		off = "BRICKLAYER_TOOLS_GENERATE_MODULE_ENABLED=false"
	)
	s := store(t)
	s.EditEnv(t, `$env['MAGE_MODE'] = 'production';`)
	for name, row := range map[string]struct {
		bridge, gateway []string
		refusal         string
	}{
		"nobody allows writes":            {nil, []string{on}, "production mode"},
		"the gateway does":                {nil, []string{on, "--allow-writes", "BRICKLAYER_PHP_BINARY=/nowhere"}, ""},
		"the bridge does":                 {[]string{on, "--allow-writes"}, nil, ""},
		"a read-only gateway":             {[]string{on, "--allow-writes"}, []string{"--readonly"}, "--readonly"},
		"a read-only bridge":              {[]string{"--readonly"}, []string{on, "--allow-writes"}, "--readonly"},
		"the bridge switches a tool off":  {[]string{off}, []string{on, "--allow-writes"}, "enabled is false"},
		"the gateway switches a tool off": {[]string{on, "--allow-writes"}, []string{off}, "enabled is false"},
	} {
		t.Run(name, func(t *testing.T) {
			b := startBridge(t, s.Root, socket(t), row.bridge...)
			result := printed(front(t, b.address, append([]string{"call", "generate-module", "vendor=Acme", "module=Notes", "dry_run=1"}, row.gateway...)...))
			if row.refusal == "" {
				assert.True(t, result.Get("dry_run").Bool(), result.Raw)
			} else {
				assert.Contains(t, result.Get("message").Str, row.refusal)
			}
		})
	}
}

func TestOneConfigFileServesBothSidesOverTCP(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	harness.NotIn(t, harness.Production, "to run code")
	s := store(t)
	s.Write(t, ".bricklayer/tools/Own.php", ownTools)
	s.Write(t, ".bricklayer.json", `{"bridge": {"address": "var/nobody.sock"}}`)
	b := startBridge(t, s.Root, "127.0.0.1:0", token)
	s.Write(t, ".bricklayer.json", `{"bridge": {"address": "`+b.address+`"}}`)
	assert.Equal(t, "bridge_refused", printed(command(t, s.Root, "call", "environment")).Get("code").Str)

	result := printed(command(t, s.Root, "call", "environment", token, "BRICKLAYER_TOOLS_ENVIRONMENT_ALLOW_WRITE=true"))
	assert.Contains(t, result.Get("_writes").Str, "Writes were allowed", result.Raw)
	assert.Contains(t, harness.Texts(result.Get("names")), "BRICKLAYER_STATE_DIR")
	assert.NotContains(t, harness.Texts(result.Get("names")), "BRICKLAYER_BRIDGE_TOKEN")
	assert.Contains(t, printed(command(t, s.Root, "call", "environment", token)).Get("_writes").Str, "rolled back")
}
