<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Customers;

use Bricklayer\Failure;
use Bricklayer\Magento\Customers\Accounts;
use Bricklayer\Magento\Entities\Listing;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Customer\Api\CustomerMetadataInterface;
use Magento\Customer\Api\CustomerRepositoryInterface;

/**
 * Lists one page of customers.
 */
final class CustomerList implements ReadsEntities
{
    /** What the repository adds to the customer's own attributes. */
    private const JOINED = [
        'name', 'billing_city', 'billing_company', 'billing_country_id',
        'billing_postcode', 'billing_region', 'billing_telephone',
    ];

    public function __construct(
        private readonly Listing $listing,
        private readonly CustomerRepositoryInterface $repository,
        private readonly CustomerMetadataInterface $metadata,
        private readonly Scopes $scopes,
    ) {
    }

    /**
     * @param list<array{field: string, condition: string, value?: string}> $filters
     * @return array<string, mixed>
     */
    public function __invoke(
        array $filters,
        string $storeId,
        string $sortField,
        string $sortDir,
        bool $count_only,
        string $fields,
        int $pageSize,
        int $currentPage
    ): array {
        $types = [];
        foreach ($this->metadata->getAllAttributesMetadata() as $attribute) {
            $types[$attribute->getAttributeCode()] = $attribute->getBackendType();
        }
        foreach ($filters as $filter) {
            if ($filter['condition'] === 'null' && ($types[trim($filter['field'])] ?? 'static') !== 'static') {
                throw Failure::invalid(
                    "Magento's search leaves out customers who have no {$filter['field']}, so it cannot find them.",
                    'Use notnull, or database-query with a LEFT JOIN.'
                );
            }
        }
        $this->listing->of($this->repository, [...array_keys($types), ...self::JOINED])
            ->filter($filters)->sort($sortField, $sortDir);
        if (trim($storeId) !== '') {
            $this->listing->where('store_id', $this->scopes->resolve('stores', $storeId)['id']);
        }

        return $this->listing->page($pageSize, $currentPage, [Accounts::class, 'summary'], $fields, $count_only);
    }
}
