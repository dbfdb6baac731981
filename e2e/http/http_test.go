// Package http_test drives the built binary over HTTP.
package http_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const (
	token     = "a-token-for-these-tests"
	withToken = "BRICKLAYER_HTTP_TOKEN=" + token
	stateless = "2026-07-28"
)

func TestMain(m *testing.M) { harness.Main(m) }

type server struct {
	cmd                  *exec.Cmd
	url, greeting, token string
}

func start(t *testing.T, env []string, flags ...string) *server {
	t.Helper()
	cmd := harness.Command(t, t.TempDir(), append([]string{"mcp", "--transport=http", "--port=0"}, flags...)...)
	cmd.Env = append(cmd.Env, env...)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Signal(syscall.SIGTERM); _ = cmd.Wait() })
	greeting, _ := bufio.NewReader(stderr).ReadString('\n')
	found := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/mcp`).FindStringSubmatch(greeting)
	require.NotNil(t, found, greeting)
	return &server{cmd: cmd, url: found[1], greeting: strings.TrimSpace(greeting), token: token}
}

func onSnapshot() string { return "--snapshot=" + harness.StockSnapshot() }

type request struct {
	header http.Header
	body   string
}

// open posts a message, and returns as soon as the answer begins.
func (s *server) open(t *testing.T, r request) *http.Response {
	post, err := http.NewRequest(http.MethodPost, s.url+"/mcp", strings.NewReader(r.body))
	require.NoError(t, err)
	post.Header = r.header
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(post)
	require.NoError(t, err)
	return response
}

func (s *server) send(t *testing.T, r request) (http.Header, gjson.Result) {
	response := s.open(t, r)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.Header, gjson.ParseBytes(text)
}

func statelessRequest(method string, params harness.Args) request {
	body, _ := sjson.Set(`{"jsonrpc":"2.0","id":1,"method":"`+method+`"}`, "params", params)
	body, _ = sjson.Set(body, `params._meta.io\.modelcontextprotocol/protocolVersion`, stateless)
	body, _ = sjson.SetRaw(body, `params._meta.io\.modelcontextprotocol/clientCapabilities`, "{}")
	name := gjson.Get(body, "params.name").Str + gjson.Get(body, "params.uri").Str
	return request{http.Header{"Mcp-Protocol-Version": {stateless}, "Mcp-Method": {method}, "Mcp-Name": {name}}, body}
}

func (s *server) ask(t *testing.T, method string, params harness.Args) gjson.Result {
	_, answer := s.send(t, statelessRequest(method, params))
	return answer
}

func (s *server) call(t *testing.T, tool string, args harness.Args) gjson.Result {
	return s.ask(t, "tools/call", harness.Args{"name": tool, "arguments": args}).Get("result.structuredContent")
}

func (s *server) health(t *testing.T) string {
	response, err := http.Get(s.url + "/healthz")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(text)
}

func TestAGeneratedTokenIsPrivateAndLasts(t *testing.T) {
	env := []string{"BRICKLAYER_STATE_DIR=" + filepath.Join(t.TempDir(), "state")}
	first := start(t, env)
	_, path, _ := strings.Cut(first.greeting, "the token in ")
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	for _, s := range []*server{first, start(t, env)} {
		assert.Equal(t, "200 ok\n", s.health(t))
		refused, _ := s.send(t, request{http.Header{}, "{}"})
		assert.Contains(t, refused.Get("WWW-Authenticate"), "Bearer")
		s.token = strings.TrimSpace(string(stored))
		assert.NotContains(t, s.greeting, s.token)
		assert.Equal(t, "no_store", s.call(t, "module-list", harness.Args{}).Get("code").Str)
	}
}

func TestStartsThatAreRefused(t *testing.T) {
	port := strings.TrimPrefix(start(t, nil, "--no-auth").url, "http://127.0.0.1:")
	for flags, cause := range map[string]string{
		"--transport=http --port=" + port:                    port + " is already in use",
		"--transport=http --port=0 --host=0.0.0.0 --no-auth": "loopback only",
		"--transport=sse":                                    "serves SSE too",
		"--port=0":                                           "Add --transport=http",
	} {
		out, err := harness.Command(t, t.TempDir(), strings.Fields("mcp "+flags)...).CombinedOutput()
		require.EqualError(t, err, "exit status 1")
		assert.Contains(t, string(out), cause)
	}
}

func TestUnknownNamesHaveTheCodesOfTheirRevision(t *testing.T) {
	s := start(t, []string{withToken}, onSnapshot())
	uri := s.ask(t, "resources/templates/list", harness.Args{}).Get(`result.resourceTemplates.#(name=="skill").uriTemplate`).Str
	uri = strings.Replace(uri, "{name}", "plugn", 1)
	unknown := s.ask(t, "resources/read", harness.Args{"uri": uri}).Get("error")
	assert.JSONEq(t, `[-32602,"`+uri+`"]`, unknown.Get("[code,data.uri]").Raw)
	assert.Contains(t, unknown.Get("message").Str, "Near matches")
	prompt := s.ask(t, "prompts/list", harness.Args{}).Get(`result.prompts.#(arguments.0.required==true).name`).Str
	assert.EqualValues(t, -32602, s.ask(t, "prompts/get", harness.Args{"name": prompt}).Get("error.code").Int())

	hello, _ := s.send(t, request{http.Header{}, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`})
	_, answer := s.send(t, request{http.Header{"Mcp-Session-Id": hello["Mcp-Session-Id"]},
		`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"` + uri + `"}}`})
	assert.EqualValues(t, -32002, answer.Get("error.code").Int())
}

func TestOnTheStore(t *testing.T) {
	harness.NotIn(t, harness.Production, "to run code")
	s := start(t, []string{withToken}, "-m", harness.NewStore(t, harness.Setup{}).Root)
	t.Run("PHP does not get the token", func(t *testing.T) {
		environment := s.call(t, "code-runner", harness.Args{"code": "return implode(' ', array_keys(getenv()));"}).Get("return").Str
		assert.Contains(t, environment, "PATH")
		assert.NotContains(t, environment, "BRICKLAYER_HTTP_TOKEN")
	})
	t.Run("a stateless client keeps no function", func(t *testing.T) {
		define, use := harness.Args{"mode": "define", "code": "function answer() { return 42; }"}, harness.Args{"code": "return answer();"}
		assert.Equal(t, "refused", s.call(t, "code-runner", define).Get("code").Str)
		assert.Contains(t, s.call(t, "code-runner", use).Raw, "undefined function")
	})
	t.Run("TypeScript SDK sessions", func(t *testing.T) {
		assert.Equal(t, "ok\n", node(t, "sessions.mjs", s.url))
	})
	t.Run("SIGTERM lets a call finish", func(t *testing.T) {
		harness.NotIn(t, harness.Unprivileged, "a snippet that sees the test's own folder")
		dir := t.TempDir()
		params := harness.Args{"name": "code-runner", "_meta": harness.Args{"progressToken": 1},
			"arguments": harness.Args{"timeout": 60, "code": "while (!is_file('" + dir + "/go')) { usleep(10000); } return 'finished';"}}
		// The headers come with the first report of progress, so the call is running by then.
		running := s.open(t, statelessRequest("tools/call", params))
		defer func() { _ = running.Body.Close() }()
		require.NoError(t, s.cmd.Process.Signal(syscall.SIGTERM))
		require.Eventually(t, func() bool { return s.health(t) == "503 stopping\n" }, time.Minute, 10*time.Millisecond)
		require.NoError(t, os.WriteFile(dir+"/go", nil, 0o600))
		events, _ := io.ReadAll(running.Body)
		assert.Contains(t, string(events), `"return":"finished"`)
		assert.NoError(t, s.cmd.Wait())
	})
}
