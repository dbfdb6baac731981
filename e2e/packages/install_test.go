package packages_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const (
	module     = "github.com/bricklayer/bricklayer"
	hostBinary = "bricklayer-" + runtime.GOOS + "-" + runtime.GOARCH
	server     = "vendor/bin/bricklayer-mcp"
)

// composerRequire installs the package from a repository, with its commands in the store's vendor/bin, and returns
// its folder. The Composer project is not the store's own, whose files are hard links to the real store's.
func composerRequire(t *testing.T, store *harness.Store, kind, url string) string {
	t.Helper()
	project, vendor := t.TempDir(), store.Path("vendor/from-"+kind)
	for _, name := range []string{"bricklayer", "bricklayer-mcp", "bricklayer-mcp-docker"} {
		store.Keep(t, "vendor/bin/"+name)
	}
	write(t, filepath.Join(project, "composer.json"),
		fmt.Sprintf(`{"repositories": [{"packagist.org": false}, {"type": %q, "url": %q}]}`, kind, url), 0o644)
	env := []string{
		"COMPOSER_HOME=" + t.TempDir(), "COMPOSER_ALLOW_SUPERUSER=1",
		"COMPOSER_VENDOR_DIR=" + vendor, "COMPOSER_BIN_DIR=" + store.Path("vendor/bin"),
	}
	harness.Output(t, command(project, env, "composer", "require", "--dev", "--no-interaction", "bricklayer/bricklayer"))
	return filepath.Join(vendor, "bricklayer", "bricklayer")
}

func assertAnswers(t *testing.T, cmd *exec.Cmd) *harness.Client {
	t.Helper()
	c := harness.Stdio.Connect(t, cmd)
	result := c.Call(t, "check-class", harness.Args{"className": `Magento\Catalog\Api\ProductRepositoryInterface`})
	assert.Equal(t, `Magento\Catalog\Model\ProductRepository`, result.Get("resolved_class").Str)
	assert.False(t, result.Get("recorded").Exists())
	return c
}

func TestTheBuiltPackage(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to run the launcher as the user who installed it")
	dist := t.TempDir()
	harness.Output(t, command(harness.Path("."), nil, "make", "dist", "DIST="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH))

	sums, err := os.ReadFile(filepath.Join(dist, "SHA256SUMS"))
	require.NoError(t, err)
	files, _ := filepath.Glob(filepath.Join(dist, "bricklayer-*"))
	require.Len(t, files, 2, "the binary and the package")
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Contains(t, string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(content), filepath.Base(file)))
	}
	info, err := buildinfo.ReadFile(filepath.Join(dist, hostBinary))
	require.NoError(t, err)
	assert.Contains(t, info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"})

	store := sharedStore(t)
	installed := composerRequire(t, store, "artifact", dist)
	env := []string{"PATH=" + folderWith(t, "php"), "XDG_CACHE_HOME=" + t.TempDir()}

	t.Run("an existing launch command keeps its config", func(t *testing.T) {
		store.Write(t, ".bricklayer.json", `{"tools": {"module-list": {"enabled": false}}}`)
		result, failed := assertAnswers(t, command(store.Root, env, "php", server)).Try(t, "module-list", nil)
		assert.True(t, failed)
		assert.Contains(t, result.Raw, "tools.module-list.enabled")
	})
	t.Run("from elsewhere, without pcntl or the executable bit", func(t *testing.T) {
		require.NoError(t, os.Chmod(filepath.Join(installed, "libexec", hostBinary), 0o444))
		assertAnswers(t, command(t.TempDir(), env, "php", "-d", noPcntl, store.Path(server)))
	})
	t.Run("the workers use the launcher's PHP unless another is set", func(t *testing.T) {
		php, noPHP := filepath.Join(folderWith(t, "php"), "php"), []string{env[1], "PATH=" + t.TempDir()}
		assertAnswers(t, command(store.Root, noPHP, php, server))
		store.Write(t, ".bricklayer.json", `{"php": {"binary": "missing-php"}}`)
		result, _ := harness.Stdio.Connect(t, command(store.Root, noPHP, php, server)).Try(t, "module-list", nil)
		assert.Contains(t, result.Raw, "missing-php")
	})
	t.Run("the command line", func(t *testing.T) {
		got := finish(t, command(store.Root, env, store.Path("vendor/bin/bricklayer"), "inspect", "-m", dist))
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.stderr, dist+" is no installed Magento store")
	})
	t.Run("through the Docker wrapper", func(t *testing.T) {
		docker := standInDocker(t, map[string]string{"shop-php-1": store.Root})
		assertAnswers(t, command(t.TempDir(), append(docker, env[1]), store.Path("vendor/bin/bricklayer-mcp-docker")))
	})
}

func TestAGitURL(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to run the launcher as the user who installed it")
	store, repository := sharedStore(t), t.TempDir()
	copySource(t, repository)
	git := []string{"GIT_CONFIG_GLOBAL=/dev/null"}
	harness.Output(t, command(repository, git, "sh", "-ec",
		"git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Source; git tag v1.0.0"))
	installed := composerRequire(t, store, "git", "file://"+repository)

	cache := t.TempDir()
	goCache := strings.TrimSpace(harness.Output(t, command("", nil, "go", "env", "GOCACHE")))
	// The launcher itself is on PATH, as it is in DDEV.
	with := func(path string) []string {
		return []string{"PATH=" + store.Path("vendor/bin") + ":" + path, "XDG_CACHE_HOME=" + cache, "GOCACHE=" + goCache}
	}
	bare, withGo := folderWith(t, "php"), folderWith(t, "php", "go")

	got := finish(t, command(store.Root, with(bare), "php", server))
	assert.Equal(t, outcome{"", got.stderr, 1}, got)
	assert.Contains(t, got.stderr, "Install Go")

	got = finish(t, command(store.Root, with(withGo), "php", server))
	require.Equal(t, outcome{"", got.stderr, 0}, got)
	assert.Contains(t, got.stderr, "Building Bricklayer")
	assert.Empty(t, harness.Output(t, command(installed, git, "git", "status", "--porcelain", "--ignored")))
	assertAnswers(t, command(store.Root, with(bare), "php", server))

	// Changed source is never answered for by the old build.
	write(t, filepath.Join(installed, "gateway/cli/broken.go"), "not Go", 0o644)
	got = finish(t, command(store.Root, with(withGo), "php", server))
	assert.Equal(t, outcome{"", got.stderr, 1}, got)
	assert.Contains(t, got.stderr, "broken.go")

	built, _ := filepath.Glob(filepath.Join(cache, "bricklayer/bin/*"))
	require.Len(t, built, 1)
	require.NoError(t, os.Rename(built[0], filepath.Join(withGo, "bricklayer")))
	assertAnswers(t, command(store.Root, with(withGo), "php", server))
}

func TestGoInstall(t *testing.T) {
	const version = "v1.2.3"
	store, source, proxy, bin := sharedStore(t), t.TempDir(), t.TempDir(), t.TempDir()
	copySource(t, filepath.Join(source, module+"@"+version))
	versions := filepath.Join(proxy, module, "@v")
	goMod, err := os.ReadFile(harness.Path("go.mod"))
	require.NoError(t, err)
	write(t, filepath.Join(versions, "list"), version+"\n", 0o644)
	write(t, filepath.Join(versions, version+".info"), `{"Version": "`+version+`"}`, 0o644)
	write(t, filepath.Join(versions, version+".mod"), string(goMod), 0o644)
	harness.Output(t, command(source, nil, "zip", "-qrD", filepath.Join(versions, version+".zip"), "."))

	// The dependencies come from the module cache, which is laid out as a proxy. The flags are those of a release,
	// to share its build cache.
	harness.Output(t, command(harness.Path("."), nil, "go", "list", "-deps", "./gateway/cmd/bricklayer"))
	downloads := strings.TrimSpace(harness.Output(t, command("", nil, "go", "env", "GOMODCACHE"))) + "/cache/download"
	harness.Output(t, command(bin, []string{
		"GOPROXY=file://" + proxy + ",file://" + downloads, "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=none",
		"GOMODCACHE=" + t.TempDir(), "GOBIN=" + bin, "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
	}, "go", "install", module+"/gateway/cmd/bricklayer@"+version))

	binary := filepath.Join(bin, "bricklayer")
	assert.Contains(t, harness.Output(t, command(bin, nil, binary, "--version")), version)
	assertAnswers(t, command(store.Root, nil, binary, "mcp"))
}
