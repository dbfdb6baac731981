<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Bricklayer\Project;

/**
 * Gathers the plugins of a class in one area, and what keeps them from its methods.
 */
final class Interception
{
    public function __construct(
        private readonly Project $project,
        private readonly ProceedUsage $proceed,
        private readonly CompiledDi $compiled,
        private readonly PluginHooks $hooks,
    ) {
    }

    /**
     * @param \ReflectionClass<object> $class
     * @param list<string> $lineage
     * @return array<string, mixed>|null Null if the class has no plugin.
     */
    public function of(\ReflectionClass $class, array $lineage, Area $area): ?array
    {
        $declared = array_intersect_key(array_flip($lineage), $area->plugins);
        if ($declared === []) {
            return null;
        }
        $resolved = $area->resolve($class->name);
        $unstable = self::disablesAny($area, array_keys($declared))
            && $resolved['chains'] !== $area->resolve($class->name, $lineage)['chains'];
        if ($unstable) {
            // What a fresh process has resolved by the time it reaches the class.
            $earlier = array_keys($area->config->getVirtualTypes());
            $resolved = $area->resolve(
                $class->name,
                $this->compiled->inUse() ? [...$earlier, ...array_keys($area->plugins), ...$lineage] : $earlier
            );
        }

        $plugins = [];
        foreach ($resolved['plugins'] as $name => $plugin) {
            $plugins[] = [
                'name' => (string) $name,
                'instance' => $plugin['instance'],
                'sortOrder' => $plugin['sortOrder'] ?? 0,
            ] + (empty($plugin['disabled']) ? $this->implementation($plugin['instance'], $area) : ['disabled' => true]);
        }
        $methods = [];
        foreach ($resolved['chains'] as $key => $levels) {
            $methods[] = self::subject($class, (string) $key) + ['levels' => $levels];
        }

        return ['plugins' => $plugins, 'methods' => $methods, 'unstable' => $unstable];
    }

    /**
     * @param list<string> $types
     */
    private static function disablesAny(Area $area, array $types): bool
    {
        foreach ($types as $type) {
            if (in_array(true, array_column($area->plugins[$type], 'disabled'), true)) {
                return true;
            }
        }

        return false;
    }

    /**
     * @return array<string, mixed>
     */
    private function implementation(string $instance, Area $area): array
    {
        // Magento lists the hooks of the declared class, but calls them on what the object manager gives for it.
        $class = new \ReflectionClass($area->classFor($instance));
        $hooks = $this->hooks->getMethodList($area->config->getOriginalInstanceType($instance));
        $swallows = [];
        foreach ($hooks as $method => $kinds) {
            if (($kinds & PluginHooks::LISTENER_AROUND) !== 0 && $class->hasMethod("around$method")) {
                $around = $class->getMethod("around$method");
                if ($this->proceed->isNeverCalled($around)) {
                    $swallows[] = [
                        'method' => (string) $method,
                        'file' => $this->project->relative((string) $around->getFileName()),
                        'line' => $around->getStartLine(),
                    ];
                }
            }
        }

        return array_filter(['class' => $class->name === $instance ? '' : $class->name, 'swallows' => $swallows]);
    }

    /**
     * Applies the rules of Magento's interceptor generator to the method that a hook is named after.
     *
     * @param \ReflectionClass<object> $class
     * @return array{key: string, name: string, obstacle: string}
     */
    private static function subject(\ReflectionClass $class, string $key): array
    {
        $method = $class->hasMethod($key) ? $class->getMethod($key) : null;

        return ['key' => $key, 'name' => $method->name ?? $key, 'obstacle' => match (true) {
            $method === null => $class->hasMethod('__call') ? 'magic' : 'missing',
            lcfirst($method->name) !== $key => 'case',
            $method->isPrivate() => 'private',
            $method->isProtected() => 'protected',
            $method->isStatic() => 'static',
            $method->isFinal() => 'final',
            $method->isInternal() => 'internal',
            $method->isConstructor(), in_array($key, ['__destruct', '__sleep', '__wakeup', '__clone'], true)
                => 'lifecycle',
            default => '',
        }];
    }
}
