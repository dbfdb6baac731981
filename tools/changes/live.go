package changes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/tools"
)

type fix struct {
	Action  string `json:"action"`
	Command string `json:"command,omitempty"`
}

// The steps besides cleaning a cache type.
const (
	upgrade = "setup:upgrade"
	compile = "setup:di:compile"
	deploy  = "setup:static-content:deploy"
	// extensions stands for removing the generated extension attribute classes.
	extensions = "extensions"
	// wired stands for cleaning the survey's WiringCache.
	wired = "wired"
)

// harmless matches what can go into a command unquoted.
var harmless = regexp.MustCompile(`^\w[\w/.]*$`)

// effect is what stands between a kind of edited file and the running store.
type effect struct {
	file  *regexp.Regexp
	needs []string
}

// effects lists them all. The first match counts.
func effects() []effect {
	return []effect{
		{regexp.MustCompile(`^etc/(db_schema\.xml|module\.xml|queue_topology\.xml)$|^Setup/.*\.php$`), []string{upgrade}},
		{regexp.MustCompile(`^etc/(\w+/)?di\.xml$|^etc/config\.php$`), []string{"config", wired, compile}},
		{regexp.MustCompile(`^etc/(\w+/)?events\.xml$`), []string{wired}},
		{regexp.MustCompile(`(^|/)ui_component/etc/`), []string{"config", wired}},
		{regexp.MustCompile(`^etc/extension_attributes\.xml$`), []string{"config", "reflection", "config_webservice", extensions, compile}},
		{regexp.MustCompile(`^etc/webapi(_async)?\.xml$`), []string{"config", "config_webservice"}},
		{regexp.MustCompile(`^etc/(config|view|csp_whitelist)\.xml$`), []string{"config", "full_page"}},
		{regexp.MustCompile(`^etc/integration/`), []string{"config_integration", "config_integration_api"}},
		{regexp.MustCompile(`^etc/adminhtml/menu\.xml$`), []string{"config", "block_html"}},
		{regexp.MustCompile(`^etc/.*\.(xml|graphqls|php)$|(^|/)ui_component/`), []string{"config"}},
		{regexp.MustCompile(`(^|/)(page_)?layout/.*\.xml$`), []string{"layout", "block_html", "full_page"}},
		{regexp.MustCompile(`\.phtml$`), []string{"block_html", "full_page"}},
		{regexp.MustCompile(`^i18n/`), []string{"translate", "block_html", "full_page"}},
		{regexp.MustCompile(`(^|/)web/|requirejs-config\.js$`), []string{deploy}},
		{regexp.MustCompile(`^Api/.*\.php$`), []string{"reflection", "config_webservice", compile}},
		{regexp.MustCompile(`^Controller/.*\.php$`), []string{wired, compile}},
		{regexp.MustCompile(`^(Block|ViewModel)/.*\.php$`), []string{"block_html", "full_page", compile}},
		{regexp.MustCompile(`\.php$`), []string{compile}},
	}
}

// needs gathers the steps and cache types that the edits call for.
func (r *review) needs(edited []component) map[string]bool {
	needs, known := map[string]bool{}, effects()
	for _, c := range edited {
		needs[upgrade] = needs[upgrade] || c.New
		for _, file := range c.Files {
			for _, effect := range known {
				if (c.Active || c.New) && effect.file.MatchString(file) {
					for _, need := range effect.needs {
						needs[need] = true
					}
					break
				}
			}
			// Magento caches which hooks a plugin has.
			needs[wired] = needs[wired] || r.isPlugin(file)
		}
	}
	for _, lag := range r.pending {
		needs["config"], needs[wired], needs[compile] = true, true, needs[compile] || strings.HasSuffix(lag.Command, compile)
	}
	needs[r.WiringCache] = needs[r.WiringCache] || needs[wired]
	return needs
}

func (r *review) isPlugin(file string) bool {
	class, ok := strings.CutSuffix(strings.ReplaceAll("/"+file, "/", `\`), ".php")
	for _, subject := range r.Subjects {
		if ok && gjson.GetBytes(subject, "tag").Str == "plugin" && strings.HasSuffix(gjson.GetBytes(subject, "class").Str, class) {
			return true
		}
	}
	return false
}

// commands lists the smallest steps that make the edits live, in order.
func (r *review) commands(edited []component) []string {
	var steps, stale []string
	for _, c := range r.Findings {
		if harmless.MatchString(c.Remove) && !slices.Contains(stale, c.Remove) {
			stale = append(stale, c.Remove)
		}
	}
	// First, since a stale file can stop bin/magento itself.
	if len(stale) > 0 {
		steps = append(steps, "rm "+strings.Join(stale, " "))
	}
	needs := r.needs(edited)
	if needs[extensions] && !needs[upgrade] && !r.Compiled {
		steps = append(steps, `find generated/code \( -name '*Extension.php' -o -name '*ExtensionInterface.php' \) -delete`)
	}
	magento := func(when bool, command string) {
		if when {
			steps = append(steps, "bin/magento "+command)
		}
	}
	for _, c := range edited {
		magento(c.New && harmless.MatchString(c.Name), "module:enable "+c.Name)
	}
	magento(needs[upgrade], upgrade)
	magento(r.Compiled && (needs[compile] || needs[upgrade] || len(stale) > 0), compile)
	magento(tools.IsProduction(r.Mode) && (needs[deploy] || needs[upgrade]), deploy)
	caches := slices.DeleteFunc(slices.Clone(r.Caches), func(name string) bool { return !needs[name] })
	// An upgrade cleans every cache.
	magento(len(caches) > 0 && !needs[upgrade], "cache:clean "+strings.Join(caches, " "))
	return steps
}

func (r *review) goLive(edited []component, broken, wholeModule bool) fix {
	out := fix{"Run the command to make the edit live.", strings.Join(r.commands(edited), " && ")}
	unknown := wholeModule && len(edited[0].Files) == 0
	switch {
	case broken && out.Command == "":
		out.Action = "Correct the errors."
	case broken:
		out.Action = "Correct the errors, then run the command to make the edit live."
	case out.Command == "" && unknown:
		out.Action = "No command is known to be needed."
	case out.Command == "":
		out.Action = "No command is needed."
	}
	if unknown {
		out.Action += " No edit in the module is known from git; pass the edited files for the command that they need."
	}
	return out
}
