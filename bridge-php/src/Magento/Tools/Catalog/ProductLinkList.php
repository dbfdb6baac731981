<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\Links;
use Bricklayer\Magento\Catalog\Skus;
use Bricklayer\Magento\ReadsEntities;

/**
 * A product's links of one type.
 */
final class ProductLinkList implements ReadsEntities
{
    public function __construct(private readonly Skus $skus, private readonly Links $links)
    {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(string $sku, string $linkType): array
    {
        $product = $this->skus->find($sku);

        return ['sku' => $product['sku'], 'link_type' => $linkType, 'links' => $this->links->of($product['id'], $linkType)];
    }
}
