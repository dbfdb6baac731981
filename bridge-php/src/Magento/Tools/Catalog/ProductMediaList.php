<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\MediaGallery;
use Bricklayer\Magento\Catalog\Skus;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;

/**
 * A product's images and videos.
 */
final class ProductMediaList implements ReadsEntities
{
    public function __construct(
        private readonly Skus $skus,
        private readonly MediaGallery $gallery,
        private readonly Scopes $scopes,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(string $sku, string $storeId): array
    {
        $product = $this->skus->find($sku);
        $store = $this->scopes->resolve('stores', $storeId)['id'];

        return ['sku' => $product['sku'], 'media' => $this->gallery->entries($product['id'], $store)];
    }
}
