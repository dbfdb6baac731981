package build_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// tree gives the mode of every folder and the mode and hash of every file. It leaves out the libraries,
// which nothing here may write, and the folders in which Magento keeps what it derives.
func tree(t *testing.T, store *harness.Store) map[string]string {
	t.Helper()
	state := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(store.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		if slices.Contains([]string{"vendor", "lib", "setup", "var", "generated", "pub/static", "pub/media"}, path) && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		require.NoError(t, err)
		if state[path] = info.Mode().String(); info.Mode().IsRegular() {
			state[path] += fmt.Sprintf(" %x", sha256.Sum256([]byte(store.Read(t, path))))
		}
		return nil
	}))
	return state
}

func differences(before, after map[string]string) (paths []string) {
	for path := range before {
		if before[path] != after[path] {
			paths = append(paths, path)
		}
	}
	for path := range after {
		if before[path] == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestFromASpecToAnEndpointAndBack(t *testing.T) {
	harness.NotIn(t, harness.Production, "to migrate a module that was not deployed")
	const config, env = "app/etc/config.php", "app/etc/env.php"
	store := shared(t)
	store.Keep(t, config)
	settings := func() string {
		return store.PHP(t, `$config = require '`+config+`'; unset($config['modules']['Acme_Notes']); echo json_encode([$config, require '`+env+`']);`)
	}
	before, settingsBefore := tree(t, store), settings()
	c := harness.Serve(t, store.Root, "--allow-writes")
	status := func() []string { return texts(c.Call(t, list, args{"specs_only": true}), "endpoints.#.status") }

	c.Call(t, writeSpec, args{"path": specPath, "content": noteSpec(t)})
	assert.Equal(t, []string{"not_scaffolded"}, status())
	made := c.Call(t, scaffold, args{"spec_path": specPath})
	assert.Empty(t, texts(made, "warnings"))
	assert.Equal(t, []string{"not_live"}, status())
	migrated := c.Call(t, "framework__db_migrate", nil)
	require.True(t, migrated.Get("passed").Bool(), migrated.Raw)

	described := c.Call(t, describe, args{"endpoint_id": "POST /V1/notes"})
	assert.JSONEq(t, `["live","api/notes/create.yaml",["Acme_Notes::create_note"]]`, described.Get("endpoint.[status,spec,acl]").Raw)
	assert.ElementsMatch(t, texts(made, "emitted"), texts(described, "planned_files.#.path"))
	require.NotEmpty(t, texts(described, "endpoint.tests"))
	tested := c.Call(t, "framework__run_tests", args{"paths": texts(described, "endpoint.tests"), "timeout": 600})
	assert.True(t, tested.Get("passed").Bool(), tested.Raw)
	assert.Positive(t, tested.Get("tests").Int())

	callWithEachClient(t, c, store)
	showDrift(t, c, store)

	assert.ElementsMatch(t, texts(made, "emitted"), texts(c.Call(t, rewind, nil), "deleted"))
	assert.Equal(t, []string{specPath}, texts(c.Call(t, rewind, nil), "deleted"))
	// setup:upgrade lays out these two files anew, and adds the module's line. That stays, like its table.
	assert.Subset(t, []string{config, env}, differences(before, tree(t, store)))
	assert.JSONEq(t, settingsBefore, settings())
	assert.Empty(t, status())
}

// adminToken has Magento issue a token, since signing in may ask for a second factor.
const adminToken = `require 'app/bootstrap.php';
$objects = Magento\Framework\App\Bootstrap::create(BP, $_SERVER)->getObjectManager();
$admin = $objects->create(Magento\User\Model\ResourceModel\User\Collection::class)->getFirstItem();
echo $objects->get(Magento\Integration\Api\UserTokenIssuerInterface::class)->create(
    new Magento\Integration\Model\CustomUserContext((int) $admin->getId(), 2),
    $objects->create(Magento\Integration\Model\UserToken\UserTokenParameters::class)
);`

func callWithEachClient(t *testing.T, c *harness.Client, store *harness.Store) {
	t.Helper()
	web := store.Web(t)
	token := store.PHP(t, adminToken)
	assert.Equal(t, http.StatusUnauthorized, web.Send(t, http.MethodPost, "/rest/V1/notes", `{"title":"x"}`).Status)

	for language, client := range map[string]struct {
		run    func(testing.TB, string, string) string
		script string
	}{
		"typescript": {harness.RunTypeScript, `const client = new sdk.Client({baseUrl: %q, token: %q});
const note = await client.createNote({body: {title: "typescript", body: "é"}});
const status = await client.createNote({body: {title: "x".repeat(121)}}).catch((error: sdk.ApiError) => error.status);
console.log(note.id, note.title, status);`},
		"python": {harness.RunPython, `client = sdk.Client(%q, %q, timeout=600)
note = client.create_note(body={"title": "python", "body": "é"})
try:
    client.create_note(body={"title": "x" * 121})
except sdk.ApiError as error:
    print(note["id"], note["title"], error.status)`},
	} {
		t.Run(language, func(t *testing.T) {
			source := c.Call(t, "framework__emit_sdk", args{"language": language}).Get("files.@values.0").Str
			printed := client.run(t, source, fmt.Sprintf(client.script, web.URL, token))
			id := store.Value(t, "SELECT id FROM acme_note WHERE title = ? AND body = 'é'", language)
			assert.Equal(t, id+" "+language+" 400\n", printed)
		})
	}
}

// showDrift leaves the files as it found them.
func showDrift(t *testing.T, c *harness.Client, store *harness.Store) {
	t.Helper()
	const routes, schema = moduleDir + "/etc/webapi.xml", moduleDir + "/etc/db_schema.xml"
	assert.Equal(t, "[]", c.Call(t, checkDrift, nil).Get("drift").Raw)
	t.Run("hand edit", func(t *testing.T) {
		store.Replace(t, routes, "/V1/notes", "/V1/memos")
		assert.Contains(t, texts(c.Call(t, checkDrift, nil), "drift.#.kind"), "unregistered-route")
		assert.Contains(t, c.Fail(t, "conflict", rewind, nil).Get("message").Str, routes)
	})
	t.Run("deleted file", func(t *testing.T) {
		store.Keep(t, schema)
		require.NoError(t, os.Remove(store.Path(schema)))
		assert.JSONEq(t, `[["missing-file","`+schema+`"]]`, c.Call(t, checkDrift, nil).Get("drift.#.[kind,location]").Raw)
	})
	assert.False(t, c.Call(t, checkDrift, nil).Get("has_drift").Bool())
}
