package wiring_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const pluginOnPlain = `<type name="` + model + `Plain"><plugin name="outer" type="` + named + `Outer"/></type>`

func TestAnEditShowsInTheNextAnswer(t *testing.T) {
	store := yardStore(t)
	c := harness.Serve(t, store.Root)
	steps := func(t *testing.T, class, area string) string {
		return strings.Join(sequence(t, c, model+class, "run", area), " ")
	}
	// Each edit is undone when its subtest ends, so this also checks that the undoing shows.
	edit := func(name string, run func(t *testing.T)) {
		require.Equal(t, "original", steps(t, "Plain", "crontab"))
		require.Equal(t, sides("on_real"), steps(t, "Real", ""))
		t.Run(name, run)
	}

	edit("a global di.xml", func(t *testing.T) {
		store.Replace(t, yard+"Alpha/etc/di.xml", "</config>", pluginOnPlain+"</config>")
		assert.Equal(t, sides("outer"), steps(t, "Plain", ""))
	})
	edit("a di.xml in a new area folder", func(t *testing.T) {
		store.Write(t, yard+"Alpha/etc/crontab/di.xml", diXML(pluginOnPlain))
		assert.Equal(t, sides("outer"), steps(t, "Plain", "crontab"))
		assert.Equal(t, "original", steps(t, "Plain", ""))
	})
	edit("a file saved with a BOM and CRLF", func(t *testing.T) {
		store.Write(t, yard+"Alpha/etc/crontab/di.xml", "\ufeff"+strings.ReplaceAll(diXML(pluginOnPlain), "\n", "\r\n"))
		assert.EqualValues(t, 3, c.Call(t, "plugin-list", args{"className": model + "Plain", "area": "crontab"}).Get("plugins.0.line").Int())
	})
	edit("the same size and modification time, written in place", func(t *testing.T) {
		file := yard + "Zulu/etc/di.xml"
		store.Keep(t, file)
		before, err := os.Stat(store.Path(file))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(store.Path(file), []byte(strings.Replace(store.Read(t, file), `"on_real"`, `"on_REAL"`, 1)), 0o644))
		require.NoError(t, os.Chtimes(store.Path(file), before.ModTime(), before.ModTime()))
		assert.Equal(t, sides("on_REAL"), steps(t, "Real", ""))
	})
	edit("a plugin's method", func(t *testing.T) {
		store.Replace(t, yard+"Core/Plugin/Sides.php", "afterRun", "tidyUp")
		assert.Equal(t, "before:on_real original", steps(t, "Real", ""))
	})
	edit("a parent's method", func(t *testing.T) {
		store.Replace(t, yard+"Core/Model/Subject.php", "public function run", "final public function run")
		assert.Equal(t, "original", steps(t, "Real", ""))
	})
	edit("a constant that di.xml uses", func(t *testing.T) {
		store.Replace(t, yard+"Core/Model/Pool.php", "'first'", "'second'")
		assert.Equal(t, "second", c.Call(t, "di-configuration", args{"className": model + "Pool"}).Get("arguments.2.value").Str)
	})
	edit("a class that was missing", func(t *testing.T) {
		c.Fail(t, "not_found", "plugin-list", args{"className": model + `Deep\Later`})
		store.Write(t, yard+"Core/Model/Deep/Later.php", phpFile(model+"Deep", `class Later extends \`+model+"Real {}"))
		assert.Equal(t, sides("on_real"), steps(t, `Deep\Later`, ""))
	})
	edit("a vendor file", func(t *testing.T) {
		store.Replace(t, "vendor/magento/module-cms/etc/di.xml", "</config>", pluginOnPlain+"</config>")
		assert.Equal(t, sides("outer"), steps(t, "Plain", ""))
	})
	edit("an events.xml", func(t *testing.T) {
		require.EqualValues(t, 1, c.Call(t, "event-list", args{"eventName": "yard_mixedcase"}).Get("total").Int())
		store.Replace(t, yard+"Zulu/etc/events.xml", `name="mixed"`, `name="mixed" disabled="true"`)
		assert.Zero(t, c.Call(t, "event-list", args{"eventName": "yard_mixedcase"}).Get("total").Int())
	})
	edit("a new module, then module:enable", func(t *testing.T) {
		store.Keep(t, "app/etc/config.php")
		store.Write(t, "app/code/Acme/New/registration.php", strings.ReplaceAll(store.Read(t, yard+"Off/registration.php"), "Yard_Off", "Acme_New"))
		store.Write(t, "app/code/Acme/New/etc/module.xml", strings.ReplaceAll(store.Read(t, yard+"Off/etc/module.xml"), "Yard_Off", "Acme_New"))
		store.Write(t, "app/code/Acme/New/etc/di.xml", diXML(pluginOnPlain))
		assert.Equal(t, "[false]", c.Call(t, "module-list", args{"vendor": "Acme"}).Get("modules.#.enabled").Raw)
		assert.Equal(t, "original", steps(t, "Plain", ""))
		store.Magento(t, "module:enable", "Acme_New")
		assert.Equal(t, sides("outer"), steps(t, "Plain", ""))
	})
	edit("an edit while no server runs", func(t *testing.T) {
		store.Replace(t, yard+"Core/Model/Pool.php", "'first'", "'third'")
		out := harness.Output(t, harness.CLI(t, store.Root, "call", "di-configuration", "className="+model+"Pool"))
		assert.Contains(t, out, `"value":"third"`)
	})
}

func TestPendingNamesTheCommandThatMakesAnEditLive(t *testing.T) {
	store := yardStore(t)
	c := harness.Serve(t, store.Root)
	t.Cleanup(func() { store.Magento(t, "cache:clean", "config") })
	for _, tc := range []struct {
		name, file, from, to, call, tool string
		query                            args
	}{
		{"di.xml", "Alpha/etc/frontend/di.xml", "</config>", pluginOnPlain + "</config>", model + "Plain::run", "check-class", args{"className": model + "Plain", "area": "frontend"}},
		{"events.xml", "Zulu/etc/events.xml", `name="kept"`, `name="kept" disabled="true"`, "yard_ping", "event-list", args{"eventName": "yard_ping", "area": "frontend"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			store.Magento(t, "cache:clean", "config")
			before := script(t, store, "probe.php", "frontend", tc.call)
			require.False(t, c.Call(t, tc.tool, tc.query).Get("pending").Exists())

			store.Replace(t, yard+tc.file, tc.from, tc.to)
			require.Equal(t, before, script(t, store, "probe.php", "frontend", tc.call), "the store lags")
			command := strings.Fields(c.Call(t, tc.tool, tc.query).Get("pending.0.command").Str)
			require.NotEmpty(t, command)

			store.Magento(t, command[1:]...)
			assert.NotEqual(t, before, script(t, store, "probe.php", "frontend", tc.call))
			assert.False(t, c.Call(t, tc.tool, tc.query).Get("pending").Exists())
		})
	}
}

// The copy gets the two arguments with which Magento 2.4.8 moved these entries.
func TestPendingFollowsTheWiringToTheCompiledConfigCache(t *testing.T) {
	harness.NotIn(t, harness.Production, "a store that keeps plugin lists in a cache")
	const (
		cache  = `<argument name="cache" xsi:type="object">Magento\Framework\App\Interception\Cache\CompiledConfig\Proxy</argument>`
		reader = `<argument name="reader" xsi:type="object">Magento\Framework\Event\Config\Reader\Proxy</argument>`
		events = yard + "Zulu/etc/events.xml"
	)
	store := yardStore(t)
	t.Cleanup(func() { store.DropCache(t, "") })
	text := regexp.MustCompile(`(PluginList\\PluginList">\s*<arguments>\s*)<argument name="cache".*`).ReplaceAllString(store.Read(t, "app/etc/di.xml"), "${1}"+cache)
	store.Write(t, "app/etc/di.xml", text)
	store.Replace(t, "app/etc/di.xml", reader, cache+reader)
	store.DropCache(t, "")
	c := harness.Serve(t, store.Root)
	probe := func() string { return script(t, store, "probe.php", "frontend", model+"Plain::run", "yard_ping") }
	commands := func() []string {
		return []string{
			c.Call(t, "check-class", args{"className": model + "Plain", "area": "frontend"}).Get("pending.0.command").Str,
			c.Call(t, "event-list", args{"eventName": "yard_ping", "area": "frontend"}).Get("pending.0.command").Str,
		}
	}
	before := probe()
	require.Equal(t, []string{"", ""}, commands())

	store.Replace(t, yard+"Alpha/etc/frontend/di.xml", "</config>", pluginOnPlain+"</config>")
	store.Replace(t, events, `name="kept"`, `name="kept" disabled="true"`)
	const both, rest = "bin/magento cache:clean config compiled_config", "bin/magento cache:clean compiled_config"
	assert.Equal(t, []string{both, rest}, commands())
	assert.Equal(t, both, c.Call(t, "check-changes", args{"files": []string{yard + "Alpha/etc/frontend/di.xml"}}).Get("fix.command").Str)

	store.Magento(t, "cache:clean", "config")
	assert.Equal(t, []string{rest, rest}, commands())
	store.Magento(t, "cache:clean", "compiled_config")
	assert.NotEqual(t, before, probe())
	assert.Equal(t, []string{"", ""}, commands())
}

func TestLookingLeavesNoFootprint(t *testing.T) {
	store := harness.NewStore(t, yardSetup)
	store.Run(t, "rm", "-rf", "var", "generated")
	store.Write(t, "var/.regenerate", "")
	// The store's stale generated code must not be used either.
	store.Write(t, "generated/code/Yard/Core/Model/NestFactory.php", "<?php exit('stale');")
	require.NoError(t, os.Symlink(harness.StockSnapshot(), store.Path("wiring.snapshot")))
	before := store.Footprint(t)

	c := harness.Serve(t, store.Root)
	for _, tool := range harness.Catalog(t) {
		if tool.Plain {
			c.Call(t, tool.Name, harness.Example(t, tool))
		}
	}
	c.Call(t, "check-class", args{"className": model + "NestFactory"})
	c.Call(t, "check-class", args{"className": model + "Base"})
	c.Fail(t, "not_found", "check-class", args{"className": model + "MissingFactory"})
	harness.Output(t, harness.CLI(t, store.Root, "verify"))
	harness.Output(t, harness.Command(t, store.Root, "inspect"))
	assert.Equal(t, before, store.Footprint(t))
}
