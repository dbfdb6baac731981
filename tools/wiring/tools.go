package wiring

import (
	"context"
	"slices"

	"github.com/bricklayer/bricklayer/tools"
)

// Handlers returns the wiring tools over a source. With open, they read a snapshot that a call names.
func Handlers(source Source, open func(path string) (*Snapshot, error)) tools.Handlers {
	t := toolset{source, open}
	return tools.Handlers{
		"check-class":      tools.Typed(t.checkClass),
		"plugin-list":      tools.Typed(t.pluginList),
		"di-configuration": tools.Typed(t.diConfiguration),
		"preference-list":  tools.Typed(t.preferenceList),
		"event-list":       tools.Typed(t.eventList),
		"application-info": tools.Typed(t.applicationInfo),
		"find-conflicts":   tools.Typed(t.findConflicts),
		"wiring-diff":      tools.Typed(t.wiringDiff),
		"module-list":      tools.Typed(t.moduleList),
	}
}

type toolset struct {
	source Source
	open   func(path string) (*Snapshot, error)
}

// footer ends a whole result. The parts of check-class leave it empty.
type footer struct {
	Pending  []Lag  `json:"pending,omitempty"`
	Recorded string `json:"recorded,omitempty"`
}

func (t toolset) footer(pending []Lag) footer { return footer{pending, t.source.Recorded()} }

type classQuery struct {
	ClassName string `json:"className"`
	Area      string `json:"area"`
	Method    string `json:"method"`
}

type classReport struct {
	Class         string          `json:"class"`
	ResolvedClass string          `json:"resolved_class"`
	Area          string          `json:"area"`
	Plugins       *pluginList     `json:"plugins"`
	DI            *diConfig       `json:"di_configuration"`
	Preferences   *preferenceList `json:"preferences"`
	DiffersIn     []string        `json:"differs_in"`
	footer
}

func (t toolset) checkClass(ctx context.Context, q classQuery) (*classReport, error) {
	s, err := t.subject(ctx, q)
	if err != nil {
		return nil, err
	}
	report := &classReport{Class: s.Name, ResolvedClass: s.variant.Class, Area: s.area, footer: t.footer(s.pending)}
	report.Plugins, report.DI = s.pluginList(""), s.diConfig()
	report.Preferences = s.index.preferenceList(s.Name, s.area, func(name string) bool {
		return name == s.Name || name == s.variant.Class
	})
	report.DiffersIn = slices.DeleteFunc(slices.Clone(s.index.Areas), func(area string) bool {
		return !slices.Contains(report.Plugins.DiffersIn, area) && !slices.Contains(report.DI.DiffersIn, area)
	})
	return report, nil
}

func (t toolset) pluginList(ctx context.Context, q classQuery) (*pluginList, error) {
	s, err := t.subject(ctx, q)
	if err != nil {
		return nil, err
	}
	list := s.pluginList(methodName(q.Method))
	list.footer = t.footer(s.pending)
	if list.Method != "" && len(s.hooked(list.Method)) == 0 {
		return list, t.checkMethod(ctx, s, list.Method)
	}
	return list, nil
}

func (t toolset) diConfiguration(ctx context.Context, q classQuery) (*diConfig, error) {
	s, err := t.subject(ctx, q)
	if err != nil {
		return nil, err
	}
	config := s.diConfig()
	config.footer = t.footer(s.pending)
	return config, nil
}
