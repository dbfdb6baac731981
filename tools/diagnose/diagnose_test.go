package diagnose

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/tools/wiring"
)

// withoutPHP is a project on a machine that has no interpreter.
type withoutPHP string

func (p withoutPHP) Root() (string, error)   { return string(p), nil }
func (withoutPHP) StateDir() (string, error) { return "", errors.ErrUnsupported }
func (withoutPHP) Ask(context.Context, contracts.Profile, string, any, any) error {
	return errors.New("no PHP")
}

// newProject writes its files with a BOM and CRLF, which must make no difference.
func newProject(t testing.TB) withoutPHP {
	root := t.TempDir()
	for file, text := range map[string]string{
		"app/code/Odd/Name/registration.php":               "ComponentRegistrar::register('module', 'Odd_Other', __DIR__);",
		"app/code/Odd/Constant/registration.php":           "ComponentRegistrar::register(ComponentRegistrar::MODULE, NAME, __DIR__);",
		"app/code/Odd/Constant/etc/module.xml":             `<config><module name="Odd_Declared"/></config>`,
		"vendor/composer/autoload_psr4.php":                `'Wrap\\Paper\\' => array($vendorDir . '/acme/gifts/src'),`,
		"vendor/acme/gifts/src/Roll.php":                   "<?php function __construct($width) {}",
		"vendor/composer/autoload_files.php":               `'a' => $vendorDir . '/acme/gifts/src/registration.php',`,
		"vendor/acme/gifts/src/registration.php":           "ComponentRegistrar::register(\nComponentRegistrar::MODULE,\n'Acme_Gifts', __DIR__);",
		"vendor/acme/gifts/src/etc/db_schema.xml":          "<schema>\n<table name=\"gift\">\n<column name=\"ribbon\"/>\n</table>\n</schema>",
		"vendor/acme/gifts/src/view/frontend/layout/a.xml": "<page>\n<block class=\"Acme\\Gone\\Block\"/>\n<!-- template=\"Acme_Gifts::old.phtml\" -->\n</page>",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, file), []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o644))
	}
	return withoutPHP(root)
}

func (p withoutPHP) diagnose(t testing.TB, text string) *report {
	result, err := toolset{p, wiring.NewLive(p.Root, p)}.diagnose(t.Context(), query{Text: text, Source: "exception", Since: "1h", Verbosity: "standard"})
	require.NoError(t, err)
	found, _ := result.(*report)
	return found
}

func TestVerdicts(t *testing.T) {
	const (
		gifts  = "\n#0 /srv/vendor/acme/gifts/src/Model/Box.php(9): Magento\\Framework\\Thing->run('secret')"
		column = "SQLSTATE[42S22]: Unknown column 'ribbon' in 'field list', query was: SELECT ribbon FROM "
	)
	project := newProject(t)
	for _, test := range []struct{ text, category, kind, culprit string }{
		{"Error: Odd in /srv/app/code/Odd/Name/A.php:1", "unknown", "unknown", "Odd_Other"},
		{"Error: Odd in /srv/app/code/Odd/Constant/A.php:1", "unknown", "unknown", "Odd_Declared"},
		{`Missing required argument $width of Wrap\Paper\Roll.`, "di", "missing_di_argument", "Acme_Gifts"},
		{"SQLSTATE[HY000] [2002] Connection refused" + gifts, "database", "database_unreachable", ""},
		{"SQLSTATE[40001]: Serialization failure: 1213 Deadlock found when trying to get lock" + gifts, "database", "database_lock", ""},
		{"SQLSTATE[23000]: Integrity constraint violation: 1062 Duplicate entry" + gifts, "database", "sql_error", "Acme_Gifts"},
		{"SQLSTATE[42S02]: Table 'shop.gift' doesn't exist", "database", "missing_table", "Acme_Gifts"},
		{"SQLSTATE[42S02]: Table 'shop.other' doesn't exist", "database", "missing_table", ""},
		{column + "`gift`", "database", "missing_column", "Acme_Gifts"},
		{column + "`quote`", "database", "missing_column", ""},
		{"Warning: SessionHandler::read(): open(/tmp/sess_1, O_RDWR) failed" + gifts, "session", "session_failure", ""},
		{`{"error":{"type":"index_not_found_exception"}}`, "search", "search_error", ""},
		{"Invalid Document \nError in merged XML after reading /srv/app/code/Odd/Name/etc/di.xml\nElement 'plugin': No.\nLine: 3", "config", "invalid_xml", "Odd_Other"},
		{`Invalid block type: Acme\Gone\Block`, "layout", "invalid_block", "Acme_Gifts"},
		{"Invalid template file: 'Acme_Gifts::old.phtml' in module: ''", "template", "invalid_template", ""},
		{`{"message":"Class \"%1\" does not exist","parameters":["Acme\\Gone\\Block"]}`, "autoload", "missing_class", "Acme_Gifts"},
		{`<br /><b>Fatal error</b>:  Maximum execution time of 30 seconds exceeded in <b>C:\www\app\code\Far\Away\Loop.php</b> on line <b>4</b><br />`,
			"timeout", "time_exhausted", "Far_Away"},
		{"Fatal error: Allowed memory size of 1 bytes exhausted in /srv/vendor/magento/framework/A.php on line 3", "memory", "memory_exhausted", ""},
		{"Exception: Warning: Undefined variable $a in /srv/app/code/Far/Away/a.phtml on line 2 in /srv/vendor/magento/framework/App/ErrorHandler.php:62",
			"php", "php_error", "Far_Away"},
		{`TypeError: A\B\C::d(): Return value must be of type int, string returned in /app/app/code/Far/Away/C.php:7`, "type", "wrong_return_type", "Far_Away"},
		{`A\B\C::__construct(): Argument #1 ($d) must be of type A\D, A\E given, called in /srv/vendor/magento/framework/F.php on line 1` + gifts,
			"di", "wrong_di_argument", ""},
		{"Odd\n#0 /srv/app/code/Far/Away/Plugin.php(9): A\\Interceptor->Magento\\Framework\\Interception\\{closure}()", "unknown", "unknown", ""},
		{`{"message":"Internal Error. Details are available in Magento log file. Report ID: webapi-1"}`, "unknown", "details_hidden", ""},
	} {
		t.Run(test.kind, func(t *testing.T) {
			result := project.diagnose(t, test.text)
			culprit := ""
			if result.Culprit != nil {
				culprit = *result.Culprit
			}
			assert.Equal(t, []string{test.category, test.kind, test.culprit}, []string{result.Category, result.Kind, culprit}, test.text)
			assert.NotEmpty(t, result.Explanation)
			assert.NotContains(t, strings.Join(result.Error.Trace, ""), "secret")
		})
	}
}

func TestPathsInAnErrorStayInTheStore(t *testing.T) {
	project := newProject(t)
	require.NoError(t, os.WriteFile(filepath.Join(string(project), "private.php"), []byte("hidden"), 0o644))
	result, err := json.Marshal(project.diagnose(t, "Error: Odd in /srv/app/code/A/B/../../../../private.php:1"))
	require.NoError(t, err)
	assert.NotContains(t, string(result), "hidden")
	assert.Empty(t, openCodebase(filepath.Join(string(project), "vendor")).read("../private.php"))
}

func FuzzPastedText(f *testing.F) {
	project := newProject(f)
	for _, seed := range []string{"In A.php line 1:\n  \n  [", "Exception #1 (A): ", "#0 {main}", `{"errors":[{"message":1}]}`, "Invalid Document", "null given"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.TrimSpace(text) != "" {
			assert.NotEmpty(t, project.diagnose(t, text).Explanation)
		}
	})
}
