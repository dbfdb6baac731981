<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Customers;

use Bricklayer\Magento\Entities\Listing;
use Bricklayer\Magento\ReadsEntities;
use Magento\Customer\Api\Data\GroupInterface;
use Magento\Customer\Api\GroupRepositoryInterface;

/**
 * Lists the customer groups.
 */
final class CustomerGroupsList implements ReadsEntities
{
    public function __construct(
        private readonly Listing $listing,
        private readonly GroupRepositoryInterface $repository,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $pageSize, int $currentPage): array
    {
        $describe = static fn (GroupInterface $group): array => [
            'id' => (int) $group->getId(),
            'code' => (string) $group->getCode(),
            'tax_class_id' => (int) $group->getTaxClassId(),
            'tax_class_name' => (string) $group->getTaxClassName(),
        ];

        return $this->listing->of($this->repository, id: 'id')->sort('id', 'ASC')
            ->page($pageSize, $currentPage, $describe, key: 'groups');
    }
}
