package lifecycle_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// The web server could not replace root's cache files or append to root's logs.
func TestRootLeavesNoFileOfItsOwnInAnotherUsersStore(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to run Bricklayer as root")
	harness.NotIn(t, harness.Production, "to run code")
	if os.Getuid() != 0 {
		t.Skip("only root can give a store to another user")
	}
	store := harness.NewStore(t, harness.Setup{})
	store.Write(t, ".bricklayer.json", `{"tools": {"generate-module": {"enabled": true}, "code-runner": {"allow_write": true}}}`)
	folders := []string{"app", "generated", "pub", "var"}
	store.Run(t, "chown", append([]string{"-R", "54321:54322"}, folders...)...)
	c := harness.Serve(t, store.Root, "--allow-writes")

	c.Call(t, "category-create", args{"name": "Lamps"})
	ran := c.Call(t, "code-runner", args{"allow_write": true, "code": `get(Psr\Log\LoggerInterface::class)->error('noted');`})
	assert.True(t, ran.Get("success").Bool(), ran.Raw)
	c.Call(t, "generate-module", args{"vendor": "Acme", "module": "Lamps"})
	store.Write(t, "app/code/Acme/Lamps/Test/Unit/MarkTest.php", `<?php class MarkTest extends PHPUnit\Framework\TestCase {
		public function testIt(): void { $this->assertTrue(touch('var/mark')); } }`)
	tested := c.Call(t, "framework__run_tests", args{"paths": []string{"app/code/Acme/Lamps/Test/Unit"}})
	assert.True(t, tested.Get("passed").Bool(), tested.Raw)

	assert.Contains(t, store.Read(t, "var/log/system.log"), "noted")
	assert.DirExists(t, store.Path("generated/code/Magento"))
	assert.FileExists(t, store.Path("app/code/Acme/Lamps/etc/module.xml"))
	assert.Empty(t, store.Run(t, "find", append(folders, "-path", "*/Lamps/Test", "-prune", "-o", "!", "(", "-uid", "54321", "-gid", "54322", ")", "-print")...))
}
