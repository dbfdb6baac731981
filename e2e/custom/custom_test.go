// Package custom_test checks a project's own tools against a real store.
package custom_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

type args = harness.Args

const folder = ".bricklayer/tools/"

var shared = harness.Shared(harness.Setup{})

func TestMain(m *testing.M) { harness.Main(m) }

// equipped returns the store with the sample tools, saved as a Windows editor would.
func equipped(t *testing.T) *harness.Store {
	t.Helper()
	store := shared(t)
	for _, name := range []string{"ProductName.php", "Desk.php", "schemas/in.json", "schemas/out.json"} {
		text, err := os.ReadFile("testdata/tools/" + name)
		require.NoError(t, err)
		if strings.HasSuffix(name, ".json") {
			text = append([]byte("\ufeff"), text...)
		}
		store.Write(t, folder+name, strings.ReplaceAll(string(text), "\n", "\r\n"))
	}
	return store
}

func call(t *testing.T, client *harness.Client, tool string, given args) gjson.Result {
	t.Helper()
	result, failed := client.Try(t, tool, given)
	require.False(t, failed, result.Raw)
	return result
}

func listed(t *testing.T, client *harness.Client) map[string]gjson.Result {
	t.Helper()
	list, err := client.ListTools(t.Context(), mcp.ListToolsRequest{})
	require.NoError(t, err)
	all := map[string]gjson.Result{}
	for _, tool := range list.Tools {
		text, err := json.Marshal(tool)
		require.NoError(t, err)
		require.NotContains(t, all, tool.Name)
		all[tool.Name] = gjson.ParseBytes(text)
	}
	return all
}

// simple is a file with one tool.
func simple(name, body string) string {
	return `<?php #[McpTool('` + name + `', 'Use it.')] class Tool` + strings.ReplaceAll(name, "-", "") + ` { ` + body + ` }`
}

func TestToolsAreListedAndCalled(t *testing.T) {
	harness.NotIn(t, harness.Production, "project tools")
	store := equipped(t)
	client := harness.Serve(t, store.Root)
	tools := listed(t, client)
	assert.Equal(t, "Use to get a product's name.", tools["product-name"].Get("description").Str)
	assert.JSONEq(t, `{"type":"array","items":{"type":"string"}}`, tools["product-name"].Get("inputSchema.properties.options").Raw)
	assert.NotContains(t, tools["product-name"].Raw, "$ref")
	assert.Equal(t, "string", tools["product-name"].Get("outputSchema.properties.name.type").Str)
	assert.False(t, tools["addUp"].Get("annotations.readOnlyHint").Bool())
	assert.Equal(t, "Use to add numbers.", tools["addUp"].Get("description").Str)
	assert.JSONEq(t, `{"type":"object","required":["numbers","label"],"properties":{
		"numbers":{"type":"array","items":{"type":"integer"},"description":"What to add."},"label":{"type":"string"},
		"factor":{"type":"number","default":1.5},"negate":{"type":"boolean","default":false}}}`, tools["addUp"].Get("inputSchema").Raw)

	product := harness.Rows(t, store.DB, `SELECT sku, value FROM catalog_product_entity JOIN catalog_product_entity_varchar USING (entity_id)
		JOIN eav_attribute USING (attribute_id) WHERE attribute_code = 'name' ORDER BY entity_id LIMIT 1`)[0]
	found := call(t, client, "product-name", args{"sku": product[0], "options": []int{1}})
	assert.Equal(t, product[1], found.Get("name").Str)
	assert.JSONEq(t, `[1]`, found.Get("given.options").Raw)
	client.Fail(t, "invalid_argument", "product-name", args{"sku": "x"})
	client.Fail(t, "invalid_argument", "addUp", args{"numbers": []string{"a"}, "label": ""})
	client.Fail(t, "magento_error", "product-name", args{"sku": "no such product"})

	batch := client.Call(t, "batch-execute", args{"operations_json": `[{"tool":"addUp","params":{"numbers":[1,3],"label":null}}]`})
	assert.JSONEq(t, `{"sum":6,"label":null}`, batch.Get("results.0.data.{sum,label}").Raw)
	assert.Equal(t, "addUp", client.Call(t, "search-tools", args{"query": "numbers", "group": "project"}).Get("tools.0.name").Str)

	printed := harness.Output(t, harness.CLI(t, store.Root, "call", "addUp", "numbers=[2]", "label=12", "negate=yes"))
	assert.JSONEq(t, `{"sum":-3,"label":"12"}`, gjson.Get(printed, "{sum,label}").Raw)
	assert.Contains(t, harness.Output(t, harness.Command(t, store.Root, "tools")), "product-name")

	look := call(t, client, "look", args{"size": 50000})
	assert.Equal(t, "frontend", look.Get("area").Str)
	assert.NotContains(t, look.Raw, strings.TrimSpace(store.PHP(t, `echo (require 'app/etc/env.php')['crypt']['key'];`)))
	assert.Less(t, len(look.Raw), 100_000)
}

func TestWritesAreRolledBackUnlessAllowedAndAreAudited(t *testing.T) {
	store, state := equipped(t), t.TempDir()
	cmd := harness.Command(t, store.Root, "mcp")
	cmd.Env = append(cmd.Env, "BRICKLAYER_STATE_DIR="+state)
	client := harness.Connect(t, cmd)
	result := call(t, client, "note", args{"text": "lost"})
	assert.EqualValues(t, 1, result.Get("result").Int())
	assert.Contains(t, result.Get("_writes").Str, "rolled back")

	store.Keep(t, ".bricklayer.json")
	harness.Output(t, harness.Command(t, store.Root, "config:set", "tools.note.allow_write", "true"))
	call(t, client, "note", args{"text": "kept"})
	assert.Equal(t, [][]string{{"note_kept"}}, harness.Rows(t, store.DB, "SELECT flag_code FROM flag WHERE flag_code LIKE 'note_%'"))

	harness.Output(t, harness.Command(t, store.Root, "config:set", "tools.addUp.enabled", "false"))
	client.Fail(t, "refused", "addUp", args{"numbers": []int{}, "label": ""})
	assert.NotContains(t, listed(t, client), "addUp")

	var audit []byte
	require.NoError(t, filepath.WalkDir(state, func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(path) == "audit.log" {
			audit, err = os.ReadFile(path)
		}
		return err
	}))
	assert.JSONEq(t, `[{"tool":"note","outcome":"ok"},{"tool":"note","outcome":"ok"},{"tool":"addUp","outcome":"refused"}]`,
		gjson.GetBytes(audit, "..#.{tool,outcome}").Raw)
}

func TestTheNextCallFollowsAnEdit(t *testing.T) {
	store := shared(t)
	require.NoError(t, os.RemoveAll(store.Path(folder)))
	client := harness.Serve(t, store.Root)
	assert.NotContains(t, listed(t, client), "fresh")
	store.Write(t, folder+"deep/Helper.php", `<?php namespace Mine; class Helper { const ANSWER = 1; }`)
	store.Write(t, folder+"Fresh.php", simple("fresh", `function __invoke() { return Mine\Helper::ANSWER; }`))
	assert.EqualValues(t, 1, call(t, client, "fresh", nil).Get("result").Int())
	store.Write(t, folder+"Fresh.php", simple("fresh", `function __invoke(int $n) { return $n; }`))
	assert.EqualValues(t, 7, call(t, client, "fresh", args{"n": 7}).Get("result").Int())
	store.Write(t, folder+"Fresh.php", simple("fresh", `function`))
	assert.Contains(t, client.Fail(t, "not_found", "fresh", nil).Get("hint").Str, "Fresh.php:1: syntax error")
}

func TestNoCodeIsLoadedUnlessItMayRun(t *testing.T) {
	store, mark := shared(t), filepath.Join(t.TempDir(), "loaded")
	store.Write(t, folder+"Loud.php", simple("loud", `function call(array $in) { return []; }`)+` touch('`+mark+`');`)
	refuses := func(flags ...string) {
		client := harness.Serve(t, store.Root, flags...)
		assert.NotContains(t, listed(t, client), "loud")
		assert.NotContains(t, client.Call(t, "search-tools", args{"query": "loud"}).Get("tools").Raw, "loud")
		client.Fail(t, "refused", "loud", nil)
	}
	refuses("--readonly")
	t.Run("production", func(t *testing.T) {
		store.EditEnv(t, `$env['MAGE_MODE'] = 'production';`)
		refuses("--allow-writes")
		report, _ := harness.CLI(t, store.Root, "verify").Output() // Only the tool's line matters.
		assert.Contains(t, string(report), "Loud.php:1 was read but not loaded")
	})
	harness.NotIn(t, harness.Production, "project tools")
	client := harness.Serve(t, store.Root)
	assert.Contains(t, listed(t, client), "loud")
	assert.NoFileExists(t, mark)
	call(t, client, "loud", nil)
	assert.FileExists(t, mark)
}

func TestVerifyReportsBrokenToolsAndTheRestWork(t *testing.T) {
	harness.NotIn(t, harness.Production, "project tools")
	const answers = `function call(array $in) { return ['ok' => true]; }`
	withAttribute := func(class, attribute string) string {
		return `<?php #[McpTool(` + attribute + `)] class ` + class + ` { ` + answers + ` }`
	}
	cases := map[string][2]string{
		"Syntax":   {simple("syntax", "function ("), "syntax error"},
		"Schema":   {withAttribute("S", `'schema', 'Use it.', ['properties' => ['a' => ['type' => 'text']]]`), "inputSchema is not a valid schema"},
		"Lost":     {withAttribute("L", `'lost', 'Use it.', 'lost.json'`), "no schema file lost.json"},
		"Computed": {withAttribute("C", `Other::NAME, 'Use it.'`), "Other::NAME cannot be read"},
		"Circle":   {`<?php #[McpTool('circle', self::A)] class R { const A = self::A; }`, "refers to itself"},
		"Spaced":   {withAttribute("N", `'two words', 'Use it.'`), "must start with a letter"},
		"Fatal":    {`<?php #[McpTool('fatal', 'Use it.')] class F implements Countable {}`, "abstract method"},
		"Needy":    {simple("needy", `function __construct(No\Such $service) {} `+answers), `No\Such`},
		"Hidden":   {simple("hidden", "private "+answers), "no public method call"},
		"Clash":    {simple("module-list", answers), "taken by the built-in tool module-list"},
		"Twin":     {withAttribute("T", `'Sound', 'Use it.'`), "taken by the tool at " + folder + "Sound.php:1"},
	}
	store := shared(t)
	store.Write(t, folder+"Sound.php", simple("sound", answers))
	store.Write(t, folder+"Wrong.php", withAttribute("W", `'wrong', 'Use it.', null, ['required' => ['total']]`))
	for name, c := range cases {
		store.Write(t, folder+name+".php", c[0])
	}
	report, err := harness.CLI(t, store.Root, "verify", "--json").Output()
	require.Error(t, err)
	for name, c := range cases {
		check := gjson.GetBytes(report, `results.#(message%"`+folder+name+`.php:1*")`)
		assert.Equal(t, "fail", check.Get("status").Str, name)
		assert.Contains(t, check.Get("message").Str, c[1])
	}
	assert.Equal(t, "pass", gjson.GetBytes(report, `results.#(name=="tool:sound").status`).Str)

	client := harness.Serve(t, store.Root)
	assert.NotContains(t, listed(t, client), "schema")
	client.Fail(t, "php_error", "fatal", nil)
	client.Fail(t, "broken_tool", "batch-execute", args{"operations_json": `[{"tool":"schema"}]`})
	assert.Contains(t, client.Fail(t, "broken_tool", "wrong", nil).Get("message").Str, "missing property 'total'")
	assert.True(t, call(t, client, "sound", nil).Get("ok").Bool())
	assert.Positive(t, client.Call(t, "module-list", nil).Get("total_count").Int())
}
