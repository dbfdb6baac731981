<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Magento\Framework\Interception\Definition\Runtime;

/**
 * Magento's list of a plugin class's hooks, made once: a loaded class cannot change.
 */
final class PluginHooks extends Runtime
{
    /** @var array<string, array<string, int>> */
    private array $known = [];

    /**
     * @param string $type
     * @return array<string, int>
     */
    public function getMethodList($type): array
    {
        return $this->known[$type] ??= parent::getMethodList($type);
    }
}
