<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\Entities\Fields;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\Orders;
use Bricklayer\Magento\Sales\Rows;
use Bricklayer\Magento\Settings\Scopes;

/**
 * Reads one order by its increment id.
 */
final class OrderGet implements ReadsEntities
{
    public function __construct(private readonly Orders $orders, private readonly Scopes $scopes)
    {
    }

    public function __invoke(string $incrementId, string $storeId, string $fields): object
    {
        $store = trim($storeId) === '' ? null : $this->scopes->resolve('stores', $storeId)['id'];
        $order = $this->orders->byIncrementId(ltrim(trim($incrementId), '#'), $store);

        return Fields::pick(Rows::order($order) + Rows::amounts($order, 'discount_amount', 'total_paid', 'total_refunded') + [
            'payment_method' => $order->getPayment()?->getMethod(),
            'shipping_method' => $order->getData('shipping_method'),
            'next_actions' => Orders::nextActions($order),
            'items' => array_map([Rows::class, 'item'], $order->getAllItems()),
        ], $fields);
    }
}
