// Package changes checks whether an edit will work, and says which command makes it live.
package changes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/tools"
	"github.com/bricklayer/bricklayer/tools/wiring"
)

// Handlers returns check-changes.
func Handlers(project tools.Project, source wiring.Source) tools.Handlers {
	return tools.Handlers{"check-changes": tools.Typed(func(ctx context.Context, q query) (*result, error) {
		return (&review{project: project, source: source, fatal: map[string]string{}}).run(ctx, q)
	})}
}

type query struct {
	Module string   `json:"module"`
	Files  []string `json:"files"`
}

// component is a module or theme, with the files of it that are under review.
type component struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Files  []string `json:"files"`
	Active bool     `json:"active"`
	// New says that config.php does not list it.
	New bool `json:"new"`
}

// survey is what the worker finds without booting Magento.
type survey struct {
	Components []component       `json:"components"`
	Findings   []candidate       `json:"findings"`
	Subjects   []json.RawMessage `json:"subjects"`
	Compiled   bool              `json:"compiled"`
	Mode       string            `json:"mode"`
	// Caches lists the enabled cache types.
	Caches []string `json:"caches"`
	// WiringCache is the cache type that holds plugin lists, observers, the list of controllers and UI definitions.
	WiringCache string `json:"wiring_cache"`
}

// review is the state of one call.
type review struct {
	project tools.Project
	source  wiring.Source
	root    string
	survey
	// fatal holds the error of each file that ends the worker when it is loaded.
	fatal      map[string]string
	blocked    int
	notChecked []string
	pending    []wiring.Lag
}

func (r *review) run(ctx context.Context, q query) (*result, error) {
	if q.Module != "" && len(q.Files) > 0 {
		return nil, fault.New(fault.InvalidArgument, "Leave one of them out.", "Both module and files were given.")
	}
	var err error
	if r.root, err = r.project.Root(); err != nil {
		return nil, err
	}
	fromGit := q.Module == "" && len(q.Files) == 0
	if fromGit {
		if q.Files, err = r.changedInStore(ctx); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(q.Files, func(file string) bool { return strings.ContainsRune(file, 0) }) {
		return nil, fault.New(fault.InvalidArgument, "Give paths from the Magento root.", "A path holds a NUL character.")
	}
	args := map[string]any{"module": q.Module, "files": append([]string{}, q.Files...), "mayBeGone": fromGit}
	if err := r.project.Ask(ctx, contracts.Bare, `Ops\ReviewFiles`, args, &r.survey); err != nil {
		return nil, err
	}
	if len(r.Components) == 0 && !fromGit {
		return nil, fault.New(fault.InvalidArgument, "Name files of a module or theme, outside its tests.", "None of the files can be checked.")
	}
	for _, c := range r.Components {
		if !c.Active {
			r.notChecked = append(r.notChecked, fmt.Sprintf("The classes and wiring of %s, because it is not enabled.", c.Name))
		}
	}
	if err := r.checkBooted(ctx); err != nil {
		return nil, err
	}
	out := r.report(q.Module != "")
	edited := r.Components
	if q.Module != "" {
		edited = editedIn(ctx, r.root, edited)
	}
	out.Fix = r.goLive(edited, out.Errors > 0, q.Module != "")
	return out, nil
}
