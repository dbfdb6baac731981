<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Why;

use Bricklayer\Magento\Catalog\Skus;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;
use Bricklayer\Magento\Showing\Gate;
use Bricklayer\Magento\Showing\IndexGates;
use Bricklayer\Magento\Showing\Placement;
use Bricklayer\Magento\Showing\ProductGates;
use Bricklayer\Magento\Showing\SearchDocument;
use Bricklayer\Magento\Showing\StockGate;
use Bricklayer\Magento\Showing\Subject;
use Bricklayer\Magento\Showing\Verdict;
use Magento\Store\Model\StoreManagerInterface;

/**
 * Where a product shows to a guest, and what hides it elsewhere.
 */
final class ExplainProduct implements ReadsEntities
{
    public function __construct(
        private readonly Skus $skus,
        private readonly Scopes $scopes,
        private readonly StoreManagerInterface $stores,
        private readonly ProductGates $own,
        private readonly Placement $placement,
        private readonly StockGate $stock,
        private readonly IndexGates $indexes,
        private readonly SearchDocument $search,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(string $sku, string $storeId, ?int $categoryId = null): array
    {
        $product = $this->subject($sku, $storeId, $categoryId);
        $document = $this->search->read($product);
        [$placement, $expected, $pages] = $this->placement->gate($product, $document['categories'] ?? []);
        $gates = array_values(array_filter([
            $this->own->status($product),
            $this->own->website($product),
            $this->own->visibility($product),
            $placement,
            $this->own->children($product),
            $this->stock->gate($product),
            $this->indexes->price($product),
            $this->indexes->category($product, $expected),
            $this->search->gate($product, $document, $pages),
            $this->indexes->url($product),
        ]));
        [$answer, $fix] = Verdict::of($product, $gates, $document['state'] !== 'unchecked');

        return $answer + [
            'sku' => $product->sku,
            'product_id' => $product->id,
            'type' => $product->type,
            'store' => $product->storeCode,
            'gates' => array_map(static fn (Gate $gate): array => $gate->toArray(), $gates),
        ] + $fix;
    }

    private function subject(string $sku, string $storeId, ?int $categoryId): Subject
    {
        $product = $this->skus->find($sku);
        // The admin store has no storefront.
        $store = $this->stores->getStore(
            $this->scopes->resolve('stores', $storeId)['id'] ?: $this->scopes->resolve('stores', '')['id']
        );

        return new Subject(
            $product['id'],
            $product['sku'],
            $product['type'],
            (int) $store->getId(),
            $store->getCode(),
            (bool) $store->getIsActive(),
            (int) $store->getWebsiteId(),
            $this->stores->getWebsite($store->getWebsiteId())->getCode(),
            (int) $this->stores->getGroup($store->getStoreGroupId())->getRootCategoryId(),
            $categoryId
        );
    }
}
