<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\Categories;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Status\Rows;

/**
 * One page of the products that are assigned to a category.
 */
final class CategoryProducts implements ReadsEntities
{
    public function __construct(private readonly Categories $categories, private readonly Rows $rows)
    {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $categoryId, int $pageSize, int $currentPage): array
    {
        $category = $this->categories->load($categoryId);
        $select = $this->rows->from('catalog_category_product', 'position')
            ->join(['p' => $this->rows->table('catalog_product_entity')], 'p.entity_id = t.product_id', 'sku')
            ->where('t.category_id = ?', $categoryId)->order(['t.position', 't.product_id']);
        [$rows, $counts] = $this->rows->page($select, [], $pageSize, $currentPage, 0);

        return [
            'category_id' => $categoryId,
            'category_name' => (string) $category->getName(),
            'products' => array_map(
                static fn (array $row): array
                    => ['sku' => $row['sku'], 'position' => (int) $row['position'], 'category_id' => $categoryId],
                $rows
            ),
            'total_count' => $counts['total_count'],
        ];
    }
}
