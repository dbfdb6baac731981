package app

import (
	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/tools"
	"github.com/bricklayer/bricklayer/tools/build"
	"github.com/bricklayer/bricklayer/tools/changes"
	"github.com/bricklayer/bricklayer/tools/changeset"
	"github.com/bricklayer/bricklayer/tools/diagnose"
	"github.com/bricklayer/bricklayer/tools/emit"
	"github.com/bricklayer/bricklayer/tools/finder"
	"github.com/bricklayer/bricklayer/tools/generate"
	"github.com/bricklayer/bricklayer/tools/inventory"
	"github.com/bricklayer/bricklayer/tools/logs"
	"github.com/bricklayer/bricklayer/tools/programs"
	"github.com/bricklayer/bricklayer/tools/runner"
	"github.com/bricklayer/bricklayer/tools/scaffold"
	"github.com/bricklayer/bricklayer/tools/secrets"
	"github.com/bricklayer/bricklayer/tools/sql"
	"github.com/bricklayer/bricklayer/tools/trace"
	"github.com/bricklayer/bricklayer/tools/verify"
	"github.com/bricklayer/bricklayer/tools/wiring"
)

// handlers returns the Go handler of each tool in the catalog that has one.
func (a *App) handlers(secretPaths *secrets.Source) tools.Handlers {
	sets := []tools.Handlers{
		{"reinitialize": tools.Typed(a.reinitialize)},
		wiring.Handlers(a.Wiring, a.projectSnapshot),
		wiring.ContainerHandlers(a.Wiring),
		finder.Handlers(a.AllTools),
		inventory.Handlers(a.Store),
		sql.Handlers(a.Store, secretPaths),
		logs.Handlers(a.Store),
		diagnose.Handlers(a.Store, a.Wiring),
		changes.Handlers(a.Store, a.Wiring),
		trace.Handlers(a.Store),
		a.Knowledge.Handlers(),
		runner.New(a.Store).Handlers(),
		changeset.Handlers(a.Store),
		generate.Handlers(a.Store),
		programs.Handlers(a.Store, func() string { return a.Store.Settings().PHPBinary() }),
		verify.Handlers(a.verifyTarget),
	}
	if a.Store.runtime.IsMagento() {
		framework := scaffold.New(a.Store)
		sets = append(sets, build.Handlers(a.Store, framework), emit.Handlers(a.Store, framework))
	} else {
		framework := build.Driver(a.Store)
		sets = append(sets, build.Handlers(a.Store, framework), emit.HandlersFor(a.Store, framework, emit.Driver(a.Store)))
	}
	handlers := tools.Handlers{}
	for _, set := range sets {
		for name, handler := range set {
			switch tool := a.Catalog.Get(name); {
			case tool == nil || tool.RunsIn != contracts.Gateway:
			case tool.Guard == contracts.Read && tool.WritesWith == "":
				handlers[name] = tools.Steadily(handler)
			default:
				handlers[name] = handler
			}
		}
	}
	return handlers
}
