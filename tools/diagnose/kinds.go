package diagnose

import (
	"context"
	"regexp"
)

// kind is a sort of error, and the way to find who is responsible for it.
type kind struct {
	name, category string
	pattern        *regexp.Regexp
	// investigate gets the pattern's groups. It is nil where no module's code is at fault.
	investigate  func(*inquiry, context.Context, []string)
	fix, command string
}

// kinds is in order of precedence: an error that wraps another often matches both.
type kinds []kind

const (
	className       = `\\?([A-Za-z_][\w\\]*)`
	vanishedCommand = `There are no commands defined in the "[^"]*" namespace|Command "[^"]*" is not defined`
	cleanConfig     = "bin/magento cache:clean config compiled_config"
)

func newKinds() kinds {
	re, trace := regexp.MustCompile, (*inquiry).byTrace
	return kinds{
		{"memory_exhausted", "memory", re(`Allowed memory size of \d+ bytes exhausted|Out of memory \(allocated`), (*inquiry).exhausted,
			"Bound the loop or load the data in batches. Raise memory_limit only if the work is finite and really needs more.", ""},
		{"time_exhausted", "timeout", re(`Maximum execution time of \d+ seconds? exceeded`), (*inquiry).exhausted,
			"Bound the loop, or move the work to cron or a queue.", ""},
		{"stale_generated_code", "di", re(`function ` + className + `::__construct\(\), \d+ passed in (generated/code/\S+\.php)`), (*inquiry).stale, "", ""},
		{"stale_generated_code", "di", re(className + `::__construct\(\): Argument .* called in (generated/code/\S+\.php)`), (*inquiry).stale, "", ""},
		{"stale_generated_code", "di", re(`Declaration of ` + className + `\\(Interceptor|Proxy)::.* must be compatible`), (*inquiry).stale, "", ""},
		{"invalid_layout_xml", "layout", re(`layout update file '([^']+)' is not valid`), (*inquiry).invalidXML,
			"Correct the layout file, then clean the layout cache.", "bin/magento cache:clean layout full_page"},
		{"invalid_xml", "config", re(`(?:XML in file "|Invalid XML in file )([^"\s]+\.xml)|(\S+\.xml):\d+ is invalid|Invalid Document(?:\s+Error in merged XML after reading (\S+\.xml))?`), (*inquiry).invalidXML,
			"Correct the XML file, then clean the config cache.", cleanConfig},
		{"invalid_block", "layout", re(`Invalid block type: ` + className), (*inquiry).missingClass,
			"Correct the block's class in the layout, or the error in its constructor.", "bin/magento cache:clean layout"},
		{"invalid_template", "template", re(`Invalid template file: '([^']*)'`), (*inquiry).byName,
			"Create the template under view/<area>/templates, or correct its name. Letter case counts.", "bin/magento cache:clean layout block_html"},
		{"missing_class", "autoload", re(`(?:[Cc]lass|Interface|Trait) ["']?` + className + `["']? (?:for "\S+" generation )?(?:does not exist|doesn't exist|not found)`),
			(*inquiry).missingClass, "Create the class, or correct the name or its import. Flushing caches or compiling does not help.", ""},
		{"missing_class", "autoload", re(`Impossible to process constructor argument Parameter #\d+ \[ <\w+> \??` + className), (*inquiry).missingClass,
			"Create the class, or correct the type hint or its import. Flushing caches or compiling does not help.", ""},
		{"wrong_di_argument", "di", re(className + `::__construct\(\): Argument #\d+ \(\$(\w+)\) must be of type (\S+), ` + className + ` given`),
			(*inquiry).wrongArgument, "Make the constructor get the type that it asks for.", cleanConfig},
		{"missing_di_argument", "di", re(`(?:Missing required argument \$(\w+) of|Invalid parameter configuration provided for \$(\w+) argument of) ` + className),
			(*inquiry).missingArgument, "Give the argument a fitting value in di.xml, pass it to create(), or give the parameter a default.", cleanConfig},
		{"missing_preference", "di", re(`Cannot instantiate (?:interface|abstract class) ` + className), (*inquiry).missingPreference,
			"Add a <preference> for it to the di.xml of the area in use, or ask for a concrete class.", cleanConfig},
		{"circular_dependency", "di", re(`Circular dependency: ` + className + ` depends on ` + className), (*inquiry).circular,
			`Remove one of the two dependencies, or inject a \Proxy for it in di.xml.`, ""},
		{"area_not_set", "area", re(`Area code is not set`), trace,
			"Set or emulate the area where the work is done, such as in a command's execute(), and never in a constructor.", ""},
		{"area_already_set", "area", re(`Area code is already set`), trace,
			"Use State::emulateAreaCode() instead of setAreaCode(), and never set the area in a constructor.", ""},
		{"database_unreachable", "database", re(`SQLSTATE\[\w+\](?: \[|: General error: )(?:104[045]|1049|1130|200[26]|2013)\b|MySQL server has gone away`), nil,
			"Start the database, or correct db/connection/default in app/etc/env.php.", "bricklayer verify"},
		{"database_lock", "database", re(`Deadlock found|Lock wait timeout exceeded`), nil,
			"Find the other transaction with SHOW ENGINE INNODB STATUS. Shorten it, or keep the two jobs from overlapping.", ""},
		{"missing_table", "database", re(`Table '(?:[^'.]*\.)?([^']+)' doesn't exist`), (*inquiry).missingTable,
			"Declare the table in etc/db_schema.xml or correct its name, then upgrade. setup:upgrade alone creates no undeclared table.", "bin/magento setup:upgrade"},
		{"missing_column", "database", re(`Unknown column '(?:[^'.]*\.)?([^']+)'`), (*inquiry).missingColumn,
			"Correct the column's name, or declare it in etc/db_schema.xml and upgrade. database-schema shows the table.", ""},
		{"sql_error", "database", re(`SQLSTATE\[`), trace, "Correct the query or the data that it writes. database-schema shows the table's keys.", ""},
		{"search_unreachable", "search", re(`No alive nodes found|Could not ping search engine|NoNodesAvailableException`), nil,
			"Start the search engine, or correct its host and port under catalog/search. Then clean the config and page caches, " +
				"which may hold empty category pages, and reindex.", "bin/magento cache:clean config full_page && bin/magento indexer:reindex catalogsearch_fulltext"},
		{"search_error", "search", re(`(?:OpenSearch|Elasticsearch)\\\S*Exception|index_not_found_exception|cluster_block_exception|search_phase_execution_exception`), nil,
			"Check the search engine's health and free disk space, then reindex.", "bin/magento indexer:reindex catalogsearch_fulltext"},
		{"session_failure", "session", re(`session_\w+\(\)|SessionHandler::\w+\(\)|Failed to (?:read|write) session data`), nil,
			"Check that the session storage named in app/etc/env.php is reachable and writable.", ""},
		{"invalid_entity_type", "eav", re(`Invalid entity_type specified: ?(\w*)`), (*inquiry).byName,
			"Use a code that eav-entity-types lists, or install the entity type with a data patch.", ""},
		{"graphql_null", "graphql", re(`Cannot return null for non-nullable field "?(\w+)\.(\w+)`), (*inquiry).nullField,
			"Return a value from the resolver, or make the field nullable in schema.graphqls.", ""},
		{"wrong_return_type", "type", re(`(?:` + className + `::(\w+)\(\): )?Return value must be of type \S+, (\S+) returned`), (*inquiry).wrongReturn,
			"Return the declared type on every path.", ""},
		{"unexpected_null", "type", re(`null given|\(\) on null|" on null|Passing null to parameter|offset on (?:value of type )?null`), (*inquiry).unexpectedNull,
			"Find out why the value is null, and handle that case.", ""},
		{"instantiation_failure", "di", re(`Type Error occurred when creating object: ` + className + `|Incompatible argument type|Errors during compilation`),
			(*inquiry).instantiation, "Make the constructor and its call to parent::__construct() agree with the parent class.", ""},
		{"type_error", "type", re(`\b(?:Type|Value|ArgumentCount|Arithmetic|DivisionByZero|UnhandledMatch)Error\b|must be of type|Too few arguments|` +
			`(?:Division|Modulo) by zero|Unhandled match case|Unsupported operand types`), trace, "Pass the value and type that the code expects.", ""},
		{"php_error", "php", re(`syntax error, |Call to undefined|Call to a member function|must be compatible with|Cannot redeclare|` +
			`(?:Warning|Notice|Deprecated Functionality): `), trace, "Correct the PHP code at that line.", ""},
		{"commands_missing", "di", re(vanishedCommand), (*inquiry).vanishedCommands,
			"Check the command's spelling, and that its module is enabled and lists it in di.xml.", "bin/magento list"},
		{"details_hidden", "unknown", re(`Report ID: |log record number|See exception log for details|Internal server error`), nil,
			"The text hides the cause. Call diagnose-error without text on the machine that has the logs, with a since that covers it.", ""},
	}
}

// of classifies a failure by its exceptions' messages or else by the rest of its text.
func (all kinds) of(f *failure) (kind, []string) {
	var vague *kind
	for _, text := range []string{f.messages(), f.prose} {
		for _, k := range all {
			if groups := k.pattern.FindStringSubmatch(text); groups != nil && !k.hidesCause() {
				return k, groups
			} else if groups != nil {
				vague = &k
			}
		}
	}
	if vague != nil && (vague.name == "commands_missing" || f.causes[0].File == "") {
		return *vague, nil
	}
	return kind{name: "unknown", category: "unknown", investigate: (*inquiry).byTrace}, nil
}

// hidesCause is true of a message that stands in for the real error.
func (k kind) hidesCause() bool { return k.name == "commands_missing" || k.name == "details_hidden" }
