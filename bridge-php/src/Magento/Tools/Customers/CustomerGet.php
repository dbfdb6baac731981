<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Customers;

use Bricklayer\Failure;
use Bricklayer\Magento\Customers\Accounts;
use Bricklayer\Magento\Entities\Fields;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Store\Model\StoreManagerInterface;

/**
 * Finds one customer by email.
 */
final class CustomerGet implements ReadsEntities
{
    public function __construct(
        private readonly Accounts $accounts,
        private readonly Scopes $scopes,
        private readonly StoreManagerInterface $stores,
    ) {
    }

    public function __invoke(string $email, string $websiteId, string $storeId, string $fields): object
    {
        $email = trim($email);
        $website = $this->website(trim($websiteId), trim($storeId));
        $found = $this->accounts->withEmail($email, $website);
        if (count($found) > 1) {
            throw Failure::invalid(
                "Several customers have the email \"$email\": {$this->describe($found)}.",
                'Set websiteId or storeId.'
            );
        }
        if ($found === []) {
            $elsewhere = $this->describe($this->accounts->withEmail($email));
            $near = $this->accounts->emailsAround($email);
            throw $elsewhere === ''
                ? Failure::notFound('customer with the email', $email, $near, 'Search with customer-list.')
                : Failure::notFound("customer on website $website with the email", $email, [], "There is $elsewhere.");
        }

        return Fields::pick(Accounts::detail($this->accounts->get(array_key_first($found))), $fields);
    }

    private function website(string $website, string $store): ?int
    {
        $named = $website === '' ? null : $this->scopes->resolve('websites', $website)['id'];
        if ($store === '') {
            return $named;
        }
        $ofStore = (int) $this->stores->getStore($this->scopes->resolve('stores', $store)['id'])->getWebsiteId();

        return ($named ?? $ofStore) === $ofStore ? $ofStore : throw Failure::invalid(
            "The store view \"$store\" is not on the website \"$website\".",
            'Give only one of storeId and websiteId.'
        );
    }

    /**
     * @param array<int, int> $accounts
     */
    private function describe(array $accounts): string
    {
        $one = static fn (int $id, int $website): string => "customer $id on website $website";

        return implode(', ', array_map($one, array_keys($accounts), $accounts));
    }
}
