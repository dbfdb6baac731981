package secrets_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// planted holds the made-up secrets of a store, by the place where each is kept.
type planted map[string]string

// add makes up a secret. It is 32 characters of no telling shape, as Magento's own tokens are.
func (p planted) add(place string) string {
	sum := sha256.Sum256([]byte(place))
	p[place] = "z" + hex.EncodeToString(sum[:])[:31]
	return p[place]
}

// foundIn names the secrets whose start is in a text. A stack trace shows 15 characters of an argument.
func (p planted) foundIn(text string) []string {
	var places []string
	for place, secret := range p {
		if strings.Contains(text, secret[:min(len(secret), 15)]) {
			places = append(places, place)
		}
	}
	return places
}

func (p planted) inEnv(t *testing.T, store *harness.Store) {
	t.Helper()
	// A plain word, such as magento, would be found in every path.
	if password := store.PHP(t, `echo (require 'app/etc/env.php')['db']['connection']['default']['password'];`); len(password) > 12 {
		p["db"] = password
	}
	p["old crypt key"] = store.PHP(t, `echo (require 'app/etc/env.php')['crypt']['key'];`)
	store.EditEnv(t, fmt.Sprintf(`
		$env['crypt']['key'] .= "\n%s";
		$env['db']['connection']['archive'] = ['password' => '%s'] + $env['db']['connection']['default'];
		$env['session']['redis'] = ['host' => '127.0.0.1', 'port' => '%s', 'password' => '%s'];
		$env['queue']['amqp'] = ['host' => '127.0.0.1', 'port' => '%[3]s', 'user' => 'shop', 'password' => '%[5]s', 'virtualhost' => '/'];
		$env['system']['default']['acme']['erp']['api_key'] = '%s';
		$env['system']['websites']['base']['carriers']['usps']['userid'] = '%s';`,
		p.add("crypt key"), p.add("second db"), harness.ClosedPort(t), p.add("redis"), p.add("amqp"),
		p.add("env system, named"), p.add("env system, marked")))
}

// inFiles plants what lies in other files than env.php.
func (p planted) inFiles(t *testing.T, store *harness.Store) {
	t.Helper()
	store.Replace(t, "app/etc/config.php", "return [", fmt.Sprintf(
		"return ['system' => ['default' => ['acme' => ['dump' => ['pwd' => '%s', 'id' => '%s']]]],", p.add("config.php"), p.encrypted(t, store, "config.php, encrypted")))
	store.Write(t, "auth.json", fmt.Sprintf(`{"http-basic": {"repo.example.com": {"username": "shop", "password": "%s"}}, "github-oauth": {"example.com": "%s"}}`,
		p.add("composer password"), p.add("composer token")))
	store.Write(t, "var/composer_home/auth.json", `{"bearer": {"example.com": "`+p.add("composer home")+`"}}`)
	store.Write(t, "var/session/sess_"+p.add("session file name"), `customer|a:1:{s:5:"token";s:32:"`+p.add("session file")+`";}`)
}

// inVariables returns the variables to add to the server's environment.
func (p planted) inVariables(t *testing.T, store *harness.Store) []string {
	t.Helper()
	return []string{
		"CONFIG__DEFAULT__ACME__CLOUD__API_KEY=" + p.add("variable, named"),
		"CONFIG__DEFAULT__CARRIERS__UPS__ACCESS_LICENSE_NUMBER=" + p.encrypted(t, store, "variable, encrypted"),
		"CONFIG__WEBSITES__BASE__CARRIERS__FEDEX__METER_NUMBER=" + p.add("variable, marked"),
		"MAGENTO_DC_LOCK__CONFIG__PASSWORD=" + p.add("variable, deployment"),
		`COMPOSER_AUTH={"gitlab-token": {"example.com": "` + p.add("variable, composer") + `"}}`,
	}
}

// encrypted makes up a secret, and returns it as Magento stores it.
func (p planted) encrypted(t *testing.T, store *harness.Store, place string) string {
	t.Helper()
	p[place+", cipher text"] = store.PHP(t, fmt.Sprintf(`$nonce = random_bytes(12);
		echo base64_encode($nonce . sodium_crypto_aead_chacha20poly1305_ietf_encrypt('%s', $nonce, $nonce, '%s'));`, p.add(place), p["crypt key"]))
	return "1:3:" + p[place+", cipher text"]
}

func (p planted) inConfig(t *testing.T, store *harness.Store) {
	t.Helper()
	store.Write(t, "app/code/Acme/Erp/registration.php",
		`<?php \Magento\Framework\Component\ComponentRegistrar::register('module', 'Acme_Erp', __DIR__);`)
	store.Write(t, "app/code/Acme/Erp/etc/module.xml", `<config><module name="Acme_Erp"/></config>`)
	store.Write(t, "app/code/Acme/Erp/etc/adminhtml/system.xml",
		`<config><system><section id="acme"><group id="erp"><field id="clientId" type="password"/></group></section></system></config>`)
	for scope, id := range map[string]int{"default": 0, "websites": 1, "stores": 1} {
		set := func(path, value string) {
			harness.Exec(t, store.DB, "REPLACE INTO core_config_data (scope, scope_id, path, value) VALUES (?, ?, ?, ?)", scope, id, path, value)
		}
		set("carriers/dhl/id", p.encrypted(t, store, "encrypted, "+scope))
		set("carriers/dhl/account", p.add("sensitive, "+scope))
		set("acme/erp/client_secret", p.add("named, "+scope))
		set("acme/erp/hmac_key", p.add("named key, "+scope))
		set("acme/erp/clientId", p.add("mixed case, "+scope))
	}
	store.Configure(t, "recaptcha_frontend/type_for/customer_forgot_password", "recaptcha_v3")
	store.Configure(t, "acme/erp/title", "Warehouse-2000")
	store.Configure(t, "acme/erp/bypass", "checkout_cart_index")
	store.Configure(t, "acme/erp/sort_key", "created_at")
	store.Configure(t, "customer/password/forgot_email_template", "customer_password_forgot_email_template")
}

func (p planted) inTables(t *testing.T, store *harness.Store) {
	t.Helper()
	hash := func(place string) string {
		p[place] = p.add(place)[1:] + "0"
		return p[place] + p[place] + ":" + p.add(place+" salt") + ":3_32_2_67108864"
	}
	run := func(statement string, args ...any) { harness.Exec(t, store.DB, statement, args...) }
	run("UPDATE admin_user SET password = ?, rp_token = ? ORDER BY user_id LIMIT 1", hash("admin hash"), p.add("admin reset"))
	run("UPDATE customer_entity SET password_hash = ?, rp_token = ?, confirmation = ? WHERE email = 'user_1@example.com'",
		hash("customer hash"), p.add("customer reset"), p.add("customer confirmation"))
	run("INSERT INTO oauth_consumer (entity_id, name, `key`, secret, rejected_callback_url) VALUES (77, 'Erp', ?, ?, '')",
		p.add("consumer key"), p.add("consumer secret"))
	run("INSERT INTO integration (name, email, status, consumer_id) VALUES ('Erp', 'erp@example.com', 1, 77)")
	run("INSERT INTO oauth_token (consumer_id, type, token, secret, verifier, callback_url) VALUES (77, 'access', ?, ?, ?, '')",
		p.add("access token"), p.add("token secret"), p.add("verifier"))
	run("INSERT INTO vault_payment_token (customer_id, public_hash, payment_method_code, type, gateway_token) VALUES (1, ?, 'payflowpro', 'card', ?)",
		p.add("vault hash"), p.add("vault token"))
	run("INSERT INTO oauth_token (customer_id, type, token, secret, callback_url) VALUES (1, 'access', ?, ?, '')", p.add("customer token"), p.add("customer token secret"))
	run("INSERT INTO admin_passwords (user_id, password_hash) SELECT MIN(user_id), ? FROM admin_user", hash("former admin hash"))
	run("INSERT INTO tfa_user_config (user_id, encoded_config) SELECT MIN(user_id), ? FROM admin_user", p.encrypted(t, store, "two-factor"))
	// The rest have no parent rows. A transaction keeps to one connection.
	orphans, err := store.DB.Begin()
	require.NoError(t, err)
	orphan := func(statement string, args ...any) {
		_, err := orphans.Exec(statement, args...)
		require.NoError(t, err, statement)
	}
	orphan("SET foreign_key_checks = 0")
	orphan("INSERT INTO persistent_session (`key`) VALUES (?)", p.add("persistent session"))
	for table, columns := range secretColumns() {
		var values []any
		for _, column := range columns {
			values = append(values, p.add(table+"."+column))
		}
		orphan("INSERT IGNORE INTO "+table+" ("+strings.Join(columns, ", ")+") VALUES (?"+strings.Repeat(", ?", len(columns)-1)+")", values...)
	}
	orphan("SET foreign_key_checks = 1")
	require.NoError(t, orphans.Commit())

	// Copies hold secrets that their originals no longer do.
	run("CREATE TABLE admin_user_backup SELECT user_id, ? AS password, ? AS rp_token FROM admin_user LIMIT 1", hash("copied hash"), p.add("copied reset"))
	run("CREATE TABLE core_config_data_2024 SELECT 'acme/gone/api_key' AS path, ? AS value UNION SELECT 'carriers/dhl/account', ?", p.add("copied, named"), p.add("copied, marked"))
	run("CREATE TABLE api_keys_old SELECT ? AS hash", p.add("copied key"))
}

// secretColumns are the further columns of Magento's schema whose value lets its holder in.
func secretColumns() map[string][]string {
	return map[string][]string{
		"admin_user_session": {"session_id"}, "customer_visitor": {"session_id"}, "session": {"session_id", "session_data"},
		"adobe_user_profile": {"access_token", "refresh_token"}, "admin_adobe_ims_webapi": {"access_token"}, "login_as_customer": {"secret"},
		"newsletter_subscriber": {"subscriber_confirm_code"}, "quote_id_mask": {"masked_id"}, "wishlist": {"sharing_code"},
		"quote_payment": {"cc_number_enc", "cc_cid_enc"}, "downloadable_link_purchased_item": {"link_hash"}, "sales_order": {"protect_code"},
	}
}

// recognisable are the secrets that must be masked even where nothing around them says what they are.
func (p planted) recognisable() string {
	var all []string
	for _, place := range []string{
		"crypt key", "redis", "env system, named", "config.php", "config.php, encrypted", "composer password", "composer token", "composer home",
		"variable, named", "variable, encrypted", "variable, deployment", "variable, composer", "encrypted, websites", "named, stores", "consumer secret",
	} {
		all = append(all, p[place])
	}
	return strings.Join(all, " ")
}

// inLogs writes secrets in the ways that Magento, PHP and extensions do.
func (p planted) inLogs(t *testing.T, store *harness.Store, now string) {
	t.Helper()
	trace := fmt.Sprintf("#0 vendor/magento/zendframework1/Pdo.php(124): PDO->__construct('mysql:host=db', 'shop', '%.15s...', Array)\n#1 {main}", p["second db"])
	lines := []string{
		"Cannot sign in with " + p.recognisable(),
		"Cookie: PHPSESSID=" + p["session file name"],
		"Redis AUTH " + p["redis"] + " failed",
		"Cannot reach amqp://shop:" + p["amqp"] + "@queue/",
		"Erp refused " + p["env system, named"],
		"Erp refused " + p["encrypted, stores"] + " and " + p["named, default"] + " and " + p["named key, websites"],
		"Authorization: Bearer " + p["access token"],
		`OAuth oauth_consumer_key="` + p["consumer key"] + `", oauth_token="` + p["access token"] + `", oauth_verifier="` + p["verifier"] + `"`,
		"GET /customer/account/createPassword/?id=1&token=" + p["customer reset"],
		"GET /admin/admin/auth/resetpassword/?id=1&token=" + p["admin reset"],
		"Request Array\n(\n    [gateway_token] => " + p["vault token"] + "\n)",
		"Headers X-Api-Key: " + p["token secret"],
		"Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("shop:"+p["amqp"])),
		"PDOException: SQLSTATE[HY000] [1045] Access denied for user 'shop'@'web' (using password: YES)\n" + trace,
	}
	var log strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&log, "[%s] main.CRITICAL: %s [] []\n", now, line)
	}
	store.Write(t, "var/log/system.log", log.String())
	store.Write(t, "var/log/exception.log", log.String())
	report, err := json.Marshal(map[string]string{
		"0": "Cannot decrypt with " + p["crypt key"] + " for " + p["encrypted, default"], "1": trace,
		"url": "/customer/account/createPassword/?token=" + p["customer reset"], "report_id": "abc123",
	})
	require.NoError(t, err)
	store.Write(t, "var/report/abc123", string(report))
}
