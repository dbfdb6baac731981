// Package diagnose_test provokes errors on a real store and checks who is blamed.
package diagnose_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const (
	tool    = "diagnose-error"
	shop    = "Faulty_Shop"
	meddler = "Faulty_Meddler"
	faulty  = "app/code/Faulty/"
)

type args = harness.Args

var withFaultyModules = harness.Shared(harness.Setup{Modules: []string{shop, meddler, "Faulty_Bystander"}})

func faultyStore(t testing.TB) *harness.Store {
	t.Helper()
	harness.NotIn(t, harness.Production, "modules that setup:di:compile rejects")
	return withFaultyModules(t)
}

func TestMain(m *testing.M) { harness.Main(m) }

func forgetErrors(t *testing.T, store *harness.Store) {
	t.Helper()
	for _, path := range []string{"var/log", "var/report", "pub/error_log"} {
		require.NoError(t, os.RemoveAll(store.Path(path)))
	}
}

// failing runs a bin/magento command that must fail, and returns what a user would see.
func failing(t *testing.T, store *harness.Store, arguments ...string) string {
	t.Helper()
	forgetErrors(t, store)
	cmd := exec.Command("php", append([]string{"-d", "memory_limit=1G", "bin/magento"}, arguments...)...)
	cmd.Dir, cmd.Env = store.Root, harness.Environment()
	out, err := cmd.CombinedOutput()
	require.Error(t, err, string(out))
	return string(out)
}

// website serves the store on loopback, and returns a function that gets a page.
func website(t *testing.T, store *harness.Store) func(t *testing.T, path string) string {
	t.Helper()
	web := store.Web(t, "-d", "error_log="+store.Path("pub/error_log"))
	return func(t *testing.T, path string) string {
		t.Helper()
		forgetErrors(t, store)
		return web.Get(t, path).Body
	}
}

// verdict is what a diagnosis must say. One piece of evidence in the culprit must point at a line with the code.
type verdict struct{ kind, culprit, code string }

func (v verdict) check(t *testing.T, store *harness.Store, result gjson.Result) {
	t.Helper()
	require.Equal(t, [2]string{v.kind, v.culprit}, [2]string{result.Get("kind").Str, result.Get("culprit_module").Str}, result.Raw)
	assert.Less(t, len(result.Raw), 8<<10)
	assert.NotContains(t, result.Raw, store.Root)
	assert.NotEmpty(t, result.Get("suggestions.0.action").Str)
	if v.culprit != "" {
		lines := ""
		for _, place := range result.Get(`evidence.#(module=="` + v.culprit + `")#`).Array() {
			lines += store.Line(t, place)
		}
		assert.Contains(t, lines, v.code, result.Raw)
	}
}
