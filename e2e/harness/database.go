package harness

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Rows runs a query and returns every value as text. NULL is the empty string.
func Rows(t testing.TB, db *sql.DB, query string, args ...any) [][]string {
	t.Helper()
	rows, err := db.Query(query, args...)
	require.NoError(t, err, query)
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	require.NoError(t, err)
	var all [][]string
	for rows.Next() {
		cells, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range cells {
			targets[i] = &cells[i]
		}
		require.NoError(t, rows.Scan(targets...))
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		all = append(all, row)
	}
	require.NoError(t, rows.Err())
	return all
}

// Exec runs a statement that must succeed.
func Exec(t testing.TB, db *sql.DB, statement string, args ...any) {
	t.Helper()
	_, err := db.Exec(statement, args...)
	require.NoError(t, err, statement)
}

// cloneDatabase copies the tables and views of the original's database, giving them a prefix.
func cloneDatabase(t testing.TB, connection gjson.Result, name, prefix string, later func(func())) *sql.DB {
	t.Helper()
	original := connection.Get("dbname").Str
	from := openDatabase(t, connection, original, nil)
	Exec(t, from, "CREATE DATABASE `"+name+"`")
	later(func() {
		_, _ = from.Exec("DROP DATABASE `" + name + "`")
		_ = from.Close()
	})
	to := openDatabase(t, connection, name, map[string]string{"foreign_key_checks": "0", "sql_mode": "'NO_AUTO_VALUE_ON_ZERO'"})
	defer func() { _ = to.Close() }()

	tableName := regexp.MustCompile("(CREATE TABLE|REFERENCES|VIEW|from \\(*|join \\(*) ?`")
	for _, kind := range []string{"BASE TABLE", "VIEW"} {
		for _, row := range Rows(t, from, "SHOW FULL TABLES WHERE Table_type = '"+kind+"'") {
			definition := Rows(t, from, "SHOW CREATE TABLE `"+row[0]+"`")[0][1]
			Exec(t, to, tableName.ReplaceAllString(definition, "${0}"+prefix))
			if kind == "BASE TABLE" {
				Exec(t, to, fmt.Sprintf("INSERT INTO `%s%s` SELECT * FROM `%s`.`%[2]s`", prefix, row[0], original))
			}
		}
	}
	// MySQL's default mode refuses the zero dates of Magento's schema.
	db := openDatabase(t, connection, name, map[string]string{"sql_mode": "'STRICT_TRANS_TABLES'"})
	later(func() { _ = db.Close() })
	return db
}

func openDatabase(t testing.TB, connection gjson.Result, name string, variables map[string]string) *sql.DB {
	t.Helper()
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = connection.Get("username").Str, connection.Get("password").Str, name
	config.Net, config.Addr, config.Params = "tcp", connection.Get("host").Str, variables
	if strings.Contains(config.Addr, "/") {
		config.Net = "unix"
	}
	connector, err := mysql.NewConnector(config)
	require.NoError(t, err)
	return sql.OpenDB(connector)
}
