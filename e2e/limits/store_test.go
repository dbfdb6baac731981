package limits_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// huge stands for a file that is larger than the memory cap. It takes no room on disk.
const huge = "\x00huge"

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestFilesAndCodeOfAStore(t *testing.T) {
	store := harness.NewStore(t, harness.Setup{})
	store.Write(t, ".bricklayer.json", `{"tools": {"generate-module": {"enabled": true}}}`)
	client := harness.Stdio.Connect(t, capped(t, store.Root, "mcp"))
	type call struct {
		tool string
		args harness.Args
	}
	query := func(sql string) call { return call{"database-query", harness.Args{"query": sql}} }
	snippet := func(code string) call { return call{"code-runner", harness.Args{"code": code}} }
	const (
		settings = ".bricklayer.json"
		spec     = "api/a.yaml"
		page     = ".bricklayer/skills/mine/SKILL.md"
		schema   = ".bricklayer/tools/schema.json"
		xml      = "app/code/Acme/Big/etc/module.xml"
	)
	store.Write(t, ".bricklayer/tools/Mine.php",
		`<?php #[McpTool(name: 'mine', description: 'Use it.', inputSchema: 'schema.json')] final class Mine { public function call(array $input): array { return []; } }`)
	store.Write(t, schema, "{}")
	drift, mine := call{"framework__check_drift", harness.Args{}}, call{"batch-execute", harness.Args{"operations_json": `[{"tool":"mine"}]`}}
	merge := call{"generate-module", harness.Args{"vendor": "Acme", "module": "Big", "dry_run": true}}
	for name, c := range map[string]struct {
		file, text string
		call
		cause string
	}{
		"settings, size":  {settings, huge, query("SELECT 1"), "larger than 1024 KB"},
		"settings, depth": {settings, nested(`{"a":`, "1", "}", 100_000), query("SELECT 1"), "max depth"},
		"settings, keys":  {settings, "{" + numbered(`"k%d":%d,`, 50_000) + `"z":1}`, query("SELECT 1"), "200 unknown keys"},
		"spec, size":      {spec, strings.Repeat("#", 257<<10), drift, "256 KB"},
		"spec, huge":      {spec, huge, drift, "larger than"},
		"spec, depth":     {spec, "x-a: " + nested("[", "", "]", 100_000), drift, "40 levels|max depth"},
		"spec, aliases":   {spec, "x-0: &a0 [1]\n" + numbered("x-%[2]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]\n", 30), drift, "aliases"},
		"spec, sent":      {call: call{"framework__write_spec", harness.Args{"path": spec, "content": strings.Repeat("a: 1\n", 2<<20)}}, cause: "256 KB|262,144"},
		"SQL, size":       {call: query("SELECT " + strings.Repeat("1,", 1<<20)), cause: "65,536"},
		"SQL, brackets":   {call: query("SELECT " + nested("(", "1", ")", 30_000)), cause: "nest"},
		"SQL, operators":  {call: query("SELECT " + strings.Repeat("1+", 30_000) + "1"), cause: "nest|stack"},
		"SQL, tables":     {call: query("SELECT 1" + strings.Repeat(" UNION SELECT 1 FROM store", 301)), cause: "300 tables"},
		"SQL, rows":       {call: query("SELECT REPEAT('x', 500000) FROM catalog_product_entity"), cause: "truncated"},
		"snippet, size":   {call: snippet(strings.Repeat(";", 1<<20)), cause: "200,000"},
		"snippet, depth":  {call: snippet("return " + nested("[", "", "]", 90_000) + ";"), cause: "memory exhausted|nest"},
		"snippet, output": {call: snippet(`for ($i = 0; $i < 100; $i++) echo str_repeat('x', 1 << 20);`), cause: "cut|truncated|left out"},
		"page, size":      {page, huge, call{"development-context", harness.Args{"category": "mine"}}, "256 KB"},
		"XML, size":       {xml, huge, merge, "8 MB"},
		"XML, depth":      {xml, "<config>" + nested("<a>", "", "</a>", 1<<20) + "</config>", merge, "200 deep"},
		"XML, elements":   {xml, "<config>" + strings.Repeat("<a/>", 2_000_000) + "</config>", merge, "200000 elements"},
		"XML, attributes": {xml, "<config" + numbered(` a%d="%d"`, 200_000) + "/>", merge, "1000 attributes"},
		"tool, size":      {".bricklayer/tools/Mine.php", huge, mine, "256 KB"},
		"schema, size":    {schema, huge, mine, "256 KB"},
		"schema, depth":   {schema, nested(`{"not":`, "{}", "}", 5000), mine, "levels"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.file != "" {
				store.Write(t, c.file, c.text)
			}
			if c.text == huge {
				require.NoError(t, os.Truncate(store.Path(c.file), 1<<30))
			}
			result, _ := client.Try(t, c.tool, c.args)
			assert.Regexp(t, c.cause, result.Raw)
			assert.LessOrEqual(t, len(result.Raw), 32<<10)
		})
	}
	client.Call(t, "database-query", harness.Args{"query": "SELECT 1"})
	harness.NotIn(t, harness.Production, "project tools")
	assert.EqualValues(t, 1, client.Call(t, mine.tool, mine.args).Get("succeeded").Int())
}
