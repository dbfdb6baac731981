<?php

declare(strict_types=1);

namespace Bricklayer\Magento;

/**
 * Marks a handler that loads products, customers or orders outside any area.
 *
 * It gets the area code `global`, because code on that way may ask for one and fails if none is set.
 */
interface ReadsEntities
{
}
