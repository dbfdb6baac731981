<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\Categories;
use Bricklayer\Magento\Catalog\CategoryNodes;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;

/**
 * The category tree below one category.
 */
final class CategoryTree implements ReadsEntities
{
    public function __construct(
        private readonly Categories $categories,
        private readonly CategoryNodes $nodes,
        private readonly Scopes $scopes,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $rootId, int $depth, string $storeId, int $pageSize, int $currentPage): array
    {
        $root = $this->categories->load($rootId, $this->scopes->resolve('stores', $storeId)['id']);

        return $this->nodes->tree($root, $depth, $pageSize, $currentPage);
    }
}
