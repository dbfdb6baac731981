package harness

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// AltairProject is a throwaway copy of the real Altair project. Of Store's methods, those on files apply.
type AltairProject struct{ *Store }

func cached(variable string, path ...string) string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv(variable), filepath.Join(append([]string{home, ".cache", "bricklayer"}, path...)...))
}

// AltairPHP is a PHP that Altair runs on.
func AltairPHP() string { return cached("BRICKLAYER_E2E_ALTAIR_PHP", "php85", "bin", "php") }

// Altair makes a copy for one test, set up for SQLite and AltairPHP. It skips the test where there is no project.
func Altair(t testing.TB) *AltairProject {
	t.Helper()
	NotIn(t, Unprivileged, "an Altair project, and the variants are of the store")
	original := cached("BRICKLAYER_E2E_ALTAIR", "altair")
	for _, needed := range []string{filepath.Join(original, "vendor", "autoload.php"), AltairPHP()} {
		if _, err := os.Stat(needed); err != nil {
			t.Skipf("live test skipped: Altair needs %s", needed)
		}
	}
	original, err := filepath.EvalSymlinks(original)
	require.NoError(t, err)
	// Beside the original, because hard links do not cross file systems.
	root, err := os.MkdirTemp(filepath.Dir(original), "altair-copy-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	p := &AltairProject{&Store{Root: root}}
	entries, err := os.ReadDir(original)
	require.NoError(t, err)
	copied := []string{"-a"}
	for _, entry := range entries {
		if entry.Name() != "vendor" {
			copied = append(copied, entry.Name())
		}
	}
	Output(t, p.command(original, "cp", append(copied, root)...))
	Output(t, p.command(original, "cp", "-al", "vendor", root))
	p.Write(t, ".env", p.Read(t, ".env")+"\nDB_CONNECTION=sqlite\n")
	settings, err := json.Marshal(Args{"php": Args{"binary": AltairPHP()}})
	require.NoError(t, err)
	p.Write(t, ".bricklayer.json", string(settings))
	return p
}

// PHP runs a snippet in the project's root, with AltairPHP.
func (p *AltairProject) PHP(t testing.TB, code string) string {
	t.Helper()
	return p.Run(t, AltairPHP(), "-r", code)
}
