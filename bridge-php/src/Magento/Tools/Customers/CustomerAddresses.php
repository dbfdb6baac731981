<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Customers;

use Bricklayer\Magento\Customers\Accounts;
use Bricklayer\Magento\Customers\Addresses;
use Bricklayer\Magento\ReadsEntities;

/**
 * Lists a customer's addresses.
 */
final class CustomerAddresses implements ReadsEntities
{
    public function __construct(private readonly Accounts $accounts)
    {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $customerId): array
    {
        $addresses = Addresses::of($this->accounts->get($customerId));

        return ['customer_id' => $customerId, 'address_count' => count($addresses), 'addresses' => $addresses];
    }
}
