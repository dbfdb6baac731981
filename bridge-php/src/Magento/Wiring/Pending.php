<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Bricklayer\Magento\Config\DiScopes;
use Bricklayer\Project;

/**
 * Says where the running store lags behind the files on disk, and which command ends that.
 */
final class Pending
{
    private const CLEAN = 'bin/magento cache:clean ';

    private ?string $wiringCache = null;

    public function __construct(
        private readonly Project $project,
        private readonly DiScopes $scopes,
        private readonly Areas $areas,
        private readonly StoreCache $cache,
        private readonly CompiledDi $compiled,
    ) {
    }

    /**
     * @param list<string> $classes The classes that the answer is about.
     * @return list<array{what: string, command: string}>
     */
    public function di(string $area, array $classes): array
    {
        $resolver = $this->areas->all()[$area] ?? null;
        if ($resolver === null) {
            return [];
        }
        if ($this->compiled->inUse() && !$this->regenerates()) {
            $lag = $this->compiled->lag($area, $resolver, $classes);

            return $lag === null ? [] : [[
                'what' => "The store runs on compiled DI, and $lag.",
                'command' => 'bin/magento setup:di:compile',
            ]];
        }
        $lags = $this->inDiConfig($area);
        $type = $this->wiringCache();
        if ($type === 'config') {
            return $lags;
        }

        return $lags === [] ? $this->inPluginList($area, $resolver) : [['command' => self::CLEAN . "config $type"] + $lags[0]];
    }

    /**
     * @return list<array{what: string, command: string}>
     */
    private function inDiConfig(string $area): array
    {
        $checks = [];
        foreach (array_unique(['global', $area]) as $scope) {
            $checks["$scope::DiConfig"] = fn (string $cached): bool => $cached === serialize($this->scopes->read($scope));
        }
        $checks['interception'] = fn (string $cached): bool
            => array_diff_key($this->scopes->typesWithPlugins(), array_filter((array) json_decode($cached, true))) === [];

        return $this->inCache('di.xml', $checks);
    }

    /**
     * A plugin list outside the config cache stays behind when only that is cleaned.
     *
     * @return list<array{what: string, command: string}>
     */
    private function inPluginList(string $area, Area $resolver): array
    {
        // The id lists the scopes in the order in which a process first enters them.
        $id = 'global|primary|' . ($area === 'global' ? '' : "$area|") . 'plugin-list';

        return $this->inCache('di.xml', [$id => function (string $cached) use ($resolver): bool {
            $plugins = (array) (unserialize($cached, ['allowed_classes' => false])[0] ?? []);
            // There app/etc is merged after the modules, so its types may differ while both are current.
            $primary = array_filter($this->scopes->read('primary'), static fn (array $type): bool => isset($type['plugins']));

            return array_diff_key($plugins, $primary) == array_diff_key($resolver->plugins, $primary);
        }], $this->wiringCache());
    }

    /**
     * @return list<array{what: string, command: string}>
     */
    public function events(string $area, Events $events): array
    {
        $checks = [];
        foreach (array_intersect($this->scopes->areas(), ['global', $area]) as $scope) {
            $checks["$scope::event_config_cache"] = static fn (string $cached): bool
                => json_decode($cached, true) === $events->scope($scope);
        }

        return $this->inCache('events.xml', $checks, $this->wiringCache());
    }

    private function wiringCache(): string
    {
        return $this->wiringCache ??= WiringCache::type($this->project);
    }

    /**
     * @param array<string, callable(string): bool> $checks For each cache entry, whether its text is current.
     * @return list<array{what: string, command: string}>
     */
    private function inCache(string $files, array $checks, string $type = 'config'): array
    {
        try {
            foreach ($checks as $id => $isCurrent) {
                if ($this->cache->isStale($id, $isCurrent, $type)) {
                    $what = "The store's $type cache was built from other $files files than those on disk.";
                    return [['what' => $what, 'command' => self::CLEAN . $type]];
                }
            }
        } catch (\Exception $thrown) {
            $what = "The store's $type cache may lag; it could not be read: {$thrown->getMessage()}";
            return [['what' => $this->project->relative($what), 'command' => self::CLEAN . $type]];
        }

        return [];
    }

    /**
     * Whether the store's next request will drop its compiled DI, as it does after module:enable.
     */
    private function regenerates(): bool
    {
        return is_file($this->project->root . '/var/.regenerate');
    }
}
