package changes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCommandIsTheSmallestThatWorks(t *testing.T) {
	developer := survey{Mode: "developer", Caches: []string{"config", "layout", "block_html", "compiled_config"}, WiringCache: "config"}
	moved := survey{Mode: "developer", Caches: developer.Caches, WiringCache: "compiled_config"}
	production := survey{Mode: "production", Compiled: true, Caches: developer.Caches, WiringCache: "config"}
	for _, test := range []struct {
		store       survey
		files, want string
	}{
		{developer, "Model/A.php", ""},
		{developer, "view/frontend/web/js/a.js", ""},
		{developer, "etc/frontend/di.xml", "cache:clean config"},
		{moved, "etc/frontend/di.xml", "cache:clean config compiled_config"},
		{moved, "etc/frontend/events.xml Controller/A/B.php", "cache:clean compiled_config"},
		{moved, "etc/acl.xml", "cache:clean config"},
		{developer, "view/frontend/layout/default.xml etc/events.xml", "cache:clean config layout block_html"},
		{developer, "etc/db_schema.xml etc/di.xml", "setup:upgrade"},
		{survey{Mode: "developer"}, "etc/di.xml", ""},
		{production, "etc/events.xml", "cache:clean config"},
		{production, "etc/di.xml", "setup:di:compile && cache:clean config"},
		{production, "Setup/Patch/Data/A.php", "setup:upgrade && setup:di:compile && setup:static-content:deploy"},
	} {
		t.Run(test.store.Mode+" "+test.files, func(t *testing.T) {
			got := (&review{survey: test.store}).goLive([]component{{Active: true, Files: strings.Fields(test.files)}}, false, false)
			assert.Equal(t, test.want, strings.ReplaceAll(got.Command, "bin/magento ", ""))
		})
	}
}

func TestOddNamesStayOutOfTheCommand(t *testing.T) {
	r := &review{survey: survey{Mode: "developer", Findings: []candidate{{Remove: "generated/code/a b.php"}}}}
	assert.Equal(t, []string{"bin/magento setup:upgrade"}, r.commands([]component{{Name: "A_$(b)", New: true}}))
}
