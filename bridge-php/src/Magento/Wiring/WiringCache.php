<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Bricklayer\Project;

/**
 * Names the cache type that holds the store's plugin lists, observers, list of controllers and UI component
 * definitions. Magento 2.4.8 moved them out of `config`.
 */
final class WiringCache
{
    public static function type(Project $project): string
    {
        $project->dependencies->add($file = $project->root . '/app/etc/di.xml');
        $document = new \DOMDocument();
        $moved = @$document->load($file) && (new \DOMXPath($document))->evaluate(
            'boolean(/config/type[@name="Magento\Framework\Interception\PluginList\PluginList"]'
            . '/arguments/argument[@name="cache"][contains(., "CompiledConfig")])'
        );

        return $moved ? 'compiled_config' : 'config';
    }
}
