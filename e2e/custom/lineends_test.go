package custom_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func TestACommentWithCRLineEnds(t *testing.T) {
	harness.NotIn(t, harness.Production, "project tools")
	store := shared(t)
	store.Write(t, folder+"Greet.php", "<?php\rfinal class Greet {\r/**\r * Use to greet.\r *\r * @param string $name Who.\r */\r"+
		"#[McpTool(name: 'greet')]\rpublic function greet(string $name): array { return []; }\r}\r")
	found := harness.Serve(t, store.Root).Call(t, "search-tools", args{"query": "greet", "group": "project", "detail": "full"})
	assert.Contains(t, found.Raw, `"description":"Use to greet."`)
}
