<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Bricklayer\Magento\Config\DiScopes;
use Magento\Framework\App\Filesystem\DirectoryList;
use Magento\Framework\Interception\ObjectManager\Config\Developer as DiConfig;
use Magento\Framework\Interception\PluginListGenerator;
use Magento\Framework\ObjectManager\DefinitionInterface;
use Magento\Framework\ObjectManager\RelationsInterface;
use Psr\Log\NullLogger;

/**
 * Builds Magento's resolvers once for each area.
 *
 * The booted application's own are no use here: they serve one area, and keep what they resolved for it.
 */
final class Areas
{
    /** @var array<string, Area> */
    private array $areas = [];

    public function __construct(
        private readonly DiScopes $scopes,
        private readonly RelationsInterface $relations,
        private readonly DefinitionInterface $definitions,
        private readonly DirectoryList $directories,
        private readonly PluginHooks $hooks,
    ) {
    }

    /**
     * @return array<string, Area>
     */
    public function all(): array
    {
        if ($this->areas === []) {
            $primary = $this->extend('primary', new DiConfig($this->relations, $this->definitions), []);
            $global = $this->areas['global'] = $this->extend('global', $primary->config, $primary->plugins);
            foreach (array_diff($this->scopes->areas(), ['global']) as $area) {
                $this->areas[$area] = $this->extend($area, $global->config, $global->plugins);
            }
        }

        return $this->areas;
    }

    /**
     * @param array<string, array<string, mixed>> $plugins
     */
    private function extend(string $scope, DiConfig $base, array $plugins): Area
    {
        $declared = $this->scopes->read($scope);
        $config = clone $base;
        $config->extend($declared);
        $generator = new PluginListGenerator(
            $this->scopes,
            new FixedScope($scope),
            $config,
            $this->relations,
            $this->hooks,
            $this->definitions,
            new NullLogger(),
            $this->directories
        );
        unset($declared['preferences']);

        return new Area($config, $generator, $generator->merge($declared, $plugins));
    }
}
