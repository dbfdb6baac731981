package compose_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// stack runs what the resolved file declares as plain processes.
type stack struct {
	services gjson.Result
	// dir holds the binary and a folder for each volume.
	dir, root string
	// user is nil where the test cannot become another user.
	user *syscall.Credential
}

func newStack(t *testing.T) *stack {
	t.Helper()
	compose(t, nil) // Skips before a copy is made.
	store := harness.NewStore(t, harness.Setup{})
	store.Write(t, ".bricklayer.json", `{"tools": {"generate-module": {"enabled": true}, "framework__rewind_spec": {"enabled": true}}}`)
	dir, err := os.MkdirTemp("", "stack-") // Short enough for a socket, and within another user's reach.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	require.NoError(t, os.Chmod(dir, 0o755))
	store.Run(t, "install", "-m", "755", harness.Binary(t), filepath.Join(dir, "bricklayer"))

	s, owner := &stack{dir: dir, root: store.Root}, fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
	if moved := filepath.Join(dir, "magento"); os.Getuid() == 0 && os.Rename(store.Root, moved) == nil {
		t.Cleanup(func() { require.NoError(t, os.Rename(moved, store.Root)) })
		s.root, s.user, owner = moved, &syscall.Credential{Uid: 54321, Gid: 54321}, "54321:54321"
		// Not vendor, lib and setup: their files are the original's too.
		chown := exec.Command("chown", "-R", owner, "app", "bin", "generated", "pub", "var")
		chown.Dir = moved
		harness.Output(t, chown)
		require.NoError(t, os.Chown(moved, 54321, 54321))
	}
	t.Log("the services run as", owner)
	s.services = resolve(t, s.root, owner)
	for _, volume := range harness.Texts(s.services.Get(`worker.volumes.#(type=="volume")#.source`)) {
		require.NoError(t, os.Mkdir(filepath.Join(dir, volume), 0o700))
		harness.Output(t, exec.Command("chown", owner, filepath.Join(dir, volume)))
	}
	return s
}

// command prepares a command in a service. Its mounts become our folders, and its address a free loopback port.
func (s *stack) command(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	service := s.services.Get(name)
	pairs := []string{"--host=0.0.0.0", "--host=127.0.0.1", "--port=" + s.services.Get("gateway.ports.0.target").Raw, "--port=0"}
	for _, mount := range service.Get("volumes").Array() {
		source := mount.Get("source").Str
		if mount.Get("type").Str == "volume" {
			source = filepath.Join(s.dir, source)
		}
		pairs = append(pairs, mount.Get("target").Str, source)
	}
	local := strings.NewReplacer(pairs...).Replace

	cmd := exec.Command(filepath.Join(s.dir, args[0]))
	for _, arg := range args[1:] {
		cmd.Args = append(cmd.Args, local(arg))
	}
	// A container's user has no home, and only the worker's image has PHP.
	cmd.Dir, cmd.Env = "/", []string{"HOME=/nonexistent", "PATH=" + s.dir}
	if name == "worker" {
		cmd.Dir, cmd.Env[1] = local(service.Get("working_dir").Str), cmd.Env[1]+":"+os.Getenv("PATH")
	}
	for variable, value := range service.Get("environment").Map() {
		cmd.Env = append(cmd.Env, variable+"="+local(value.Str))
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

func (s *stack) up(t *testing.T, name string) *harness.Server {
	t.Helper()
	return harness.Start(t, s.command(t, name, harness.Texts(s.services.Get(name+".command"))...))
}

func (s *stack) healthCheck(t *testing.T, name string) *exec.Cmd {
	t.Helper()
	test := harness.Texts(s.services.Get(name + ".healthcheck.test"))
	require.Equal(t, []string{"CMD", "bricklayer", "verify"}, test[:3])
	return s.command(t, name, test[1:]...)
}

func TestTheDeclaredCommandsServeAStore(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to choose the user itself")
	s := newStack(t)
	gateway := s.up(t, "gateway")
	overHTTP := harness.Attach(t, gateway.Endpoint(t), token)
	overHTTP.Fail(t, "bridge_unreachable", "module-list", nil)
	for name := range s.services.Map() {
		require.EqualError(t, s.healthCheck(t, name).Run(), "exit status 1", "%s is healthy with no worker", name)
	}

	worker := s.up(t, "worker")
	worker.Await(t, `bridge\.sock`)
	for name := range s.services.Map() {
		assert.Contains(t, harness.Output(t, s.healthCheck(t, name)), "Failed: 0")
	}
	overStdio := harness.Stdio.Connect(t, s.command(t, "gateway", "bricklayer", "mcp"))
	for _, c := range []*harness.Client{overHTTP, overStdio} {
		answer := c.Call(t, "check-class", harness.Args{"className": `Magento\Catalog\Api\ProductRepositoryInterface`})
		assert.Equal(t, `Magento\Catalog\Model\ProductRepository`, answer.Get("di_configuration.preference").Str)
	}

	harness.NotIn(t, harness.Production, "to generate with the stack's default guards")
	// What is generated belongs to the root's owner, and its journal outlives the worker.
	overHTTP.Call(t, "generate-module", harness.Args{"vendor": "Acme", "module": "Boxed"})
	module := filepath.Join(s.root, "app/code/Acme/Boxed/registration.php")
	info, err := os.Stat(module)
	require.NoError(t, err)
	assert.Regexp(t, fmt.Sprintf("^%d:", info.Sys().(*syscall.Stat_t).Uid), s.services.Get("worker.user").Str)
	worker.Stop()
	assert.Zero(t, worker.Cmd.ProcessState.ExitCode())
	s.up(t, "worker").Await(t, `bridge\.sock`)
	overHTTP.Call(t, "framework__rewind_spec", nil)
	assert.NoFileExists(t, module)

	require.NoError(t, overHTTP.Close())
	gateway.Stop()
	assert.Zero(t, gateway.Cmd.ProcessState.ExitCode())
}
