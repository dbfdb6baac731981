package customers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func TestGet(t *testing.T) {
	s := open(t)
	email := s.row(t, "SELECT email FROM customer_entity WHERE entity_id = 10")
	got := s.Call(t, "customer-get", args{"email": email})
	assert.EqualValues(t, 10, got.Get("id").Int())
	assert.Equal(t, s.row(t, "SELECT default_billing FROM customer_entity WHERE entity_id = 10"), got.Get("addresses.#(default_billing==true).id").String())
	assert.NotRegexp(t, "password|token", got.Raw)
	assert.JSONEq(t, got.Get("addresses").Raw, s.Call(t, "customer-addresses", args{"customerId": 10}).Get("addresses").Raw)
	assert.Contains(t, s.Fail(t, "not_found", "customer-get", args{"email": email + "m"}).Raw, `"`+email+`"`)

	harness.Exec(t, s.DB, "INSERT INTO store_website (website_id, code, name) VALUES (77, 'other', 'Other')")
	t.Cleanup(func() {
		harness.Exec(t, s.DB, "DELETE FROM customer_entity WHERE website_id = 77")
		harness.Exec(t, s.DB, "DELETE FROM store_website WHERE website_id = 77")
	})
	assert.Contains(t, s.Fail(t, "not_found", "customer-get", args{"email": email, "websiteId": "other"}).Raw, "customer 10 on website 1")
	harness.Exec(t, s.DB, "INSERT INTO customer_entity (entity_id, website_id, store_id, group_id, email) VALUES (9001, 77, 1, 1, ?), (9002, 77, 1, 1, 'only@example.com')", email)
	assert.Contains(t, s.Fail(t, "invalid_argument", "customer-get", args{"email": email}).Raw, "customer 10 on website 1, customer 9001 on website 77")
	for want, in := range map[string]args{
		`{"id":9001}`: {"email": email, "websiteId": 77},
		`{"id":10}`:   {"email": email, "storeId": "default"},
		`{"id":9002}`: {"email": "ONLY@example.com"},
	} {
		assert.JSONEq(t, want, s.Call(t, "customer-get", with(in, args{"fields": "id"})).Raw)
	}
}

func TestAPluginOnTheWayMayAskForTheArea(t *testing.T) {
	s := open(t)
	s.Write(t, "app/code/Probe/AsksArea.php", `<?php namespace Probe; class AsksArea {
		public function __construct(private \Magento\Framework\App\State $state) {}
		public function afterGetById($subject, $customer) { return $customer->setFirstname($this->state->getAreaCode()); } }`)
	s.Write(t, "app/etc/probe/di.xml", `<config><type name="Magento\Customer\Api\CustomerRepositoryInterface">
		<plugin name="asks" type="Probe\AsksArea"/></type></config>`)
	assert.Equal(t, "global", s.Call(t, "customer-get", args{"email": "user_10@example.com"}).Get("firstname").Str)
}

func TestLists(t *testing.T) {
	s := open(t)
	harness.Exec(t, s.DB, "UPDATE sales_order SET customer_id = 10 ORDER BY entity_id LIMIT 25")
	filter := func(field, condition, value string) []args {
		return []args{{"field": field, "condition": condition, "value": value}}
	}
	const customers = "SELECT entity_id FROM customer_entity "
	for _, c := range []struct {
		tool, ids string
		in        args
		query     string
	}{
		{"customer-list", "items.#.id", args{"storeId": "default"}, customers + "WHERE store_id = 1 ORDER BY 1 DESC LIMIT 20"},
		{"customer-list", "items.#.id", args{"sortField": "email", "sortDir": "ASC", "pageSize": 3, "currentPage": 2}, customers + "ORDER BY email LIMIT 3, 3"},
		{"customer-list", "items.#.id", args{"filters": filter("id", "in", "11, 12")}, customers + "WHERE entity_id IN (11, 12) ORDER BY 1 DESC"},
		{"customer-list", "items.#.id", args{"filters": filter("name", "like", "%n%"), "sortField": "name", "pageSize": 1}, customers + "WHERE CONCAT(firstname, lastname) LIKE '%n%' ORDER BY firstname DESC, lastname DESC, 1 DESC LIMIT 1"},
		{"customer-list", "items.#.id", args{"filters": filter("billing_country_id", "eq", "US"), "pageSize": 2}, customers + "WHERE default_billing IN (SELECT entity_id FROM customer_address_entity WHERE country_id = 'US') ORDER BY 1 DESC LIMIT 2"},
		{"customer-groups-list", "groups.#.id", args{}, "SELECT customer_group_id FROM customer_group ORDER BY 1"},
		{"customer-orders", "orders.#.entity_id", args{"customerId": 10}, "SELECT entity_id FROM sales_order WHERE customer_id = 10 ORDER BY created_at DESC, 1 DESC LIMIT 20"},
	} {
		var want []string
		for _, row := range harness.Rows(t, s.DB, c.query) {
			want = append(want, row[0])
		}
		assert.NotEmpty(t, want, c.query)
		assert.Equal(t, want, harness.Texts(s.Call(t, c.tool, c.in).Get(c.ids)), c.query)
	}
	assert.Equal(t, s.row(t, "SELECT COUNT(*) FROM customer_entity"), s.Call(t, "customer-list", args{"count_only": true}).Get("total").String())
	assert.Empty(t, s.Call(t, "customer-list", args{"currentPage": 5000}).Get("items").Array())
	s.Fail(t, "not_found", "customer-list", args{"filters": filter("password_hash", "like", "a%")})
	s.Fail(t, "not_found", "customer-list", args{"sortField": "rp_token"})
	s.Fail(t, "not_found", "customer-orders", args{"customerId": 999999})
	for _, tool := range []string{"customer-get", "customer-list", "customer-orders", "customer-addresses", "customer-validate"} {
		s.Call(t, tool, example(t, tool))
	}
}

func TestValidateAgreesWithCreate(t *testing.T) {
	s := open(t)
	good := args{"email": "new@example.com", "firstname": "Zoë", "lastname": "O'Neil"}
	before := s.Footprint(t)
	assert.True(t, s.Call(t, "customer-validate", good).Get("valid").Bool())
	for reason, in := range map[string]args{
		"not a valid":             {"email": "nobody"},
		"already exists":          {"email": "user_10@example.com"},
		"First Name is not valid": {"firstname": "{{var x}}"},
		"required":                {"lastname": " "},
	} {
		checked := s.Call(t, "customer-validate", with(good, in))
		assert.False(t, checked.Get("valid").Bool(), reason)
		assert.Contains(t, checked.Get("errors").Raw, reason)
		assert.Contains(t, s.Fail(t, "rejected", "customer-create", with(good, in)).Raw, reason)
	}
	assert.Empty(t, tables(before, s.Footprint(t)))
}
