<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\ProductSearch;
use Bricklayer\Magento\Catalog\ProductView;
use Bricklayer\Magento\Entities\Listing;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Store\Model\StoreManagerInterface;

final class ProductList implements ReadsEntities
{
    public function __construct(
        private readonly Listing $listing,
        private readonly ProductSearch $search,
        private readonly Scopes $scopes,
        private readonly StoreManagerInterface $stores,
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
        $store = $this->scopes->resolve('stores', trim($storeId) ?: '0')['id'];
        $this->listing->of($this->search->inStore($store), $this->search->fields())->filter($filters);
        if ($store !== 0) {
            $this->listing->where('website_id', $this->stores->getStore($store)->getWebsiteId());
        }

        return $this->listing->sort($sortField, $sortDir)
            ->page($pageSize, $currentPage, [ProductView::class, 'summary'], $fields, $count_only);
    }
}
