<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\Categories;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;

/**
 * One category, as a store view sees it.
 */
final class CategoryGet implements ReadsEntities
{
    public function __construct(private readonly Categories $categories, private readonly Scopes $scopes)
    {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $categoryId, string $storeId): array
    {
        $category = $this->categories->load($categoryId, $this->scopes->resolve('stores', $storeId)['id']);

        return $this->categories->summary($category) + [
            'level' => (int) $category->getLevel(),
            'position' => (int) $category->getPosition(),
            'path' => (string) $category->getPath(),
            'url_path' => $category->getData('url_path'),
            'include_in_menu' => (bool) $category->getIncludeInMenu(),
            'is_anchor' => (bool) $category->getData('is_anchor'),
            'children_count' => (int) $category->getChildrenCount(),
            'product_count' => (int) $category->getProductCount(),
        ];
    }
}
