<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Wiring;

use Bricklayer\Magento\Deployment;
use Magento\Framework\App\Cache\Frontend\Factory;
use Magento\Framework\App\Filesystem\DirectoryList;
use Magento\Framework\App\ResourceConnection;
use Magento\Framework\Cache\FrontendInterface;
use Magento\Framework\Filesystem;
use Magento\Framework\ObjectManagerInterface;

/**
 * Reads, and only reads, the running store's own cache.
 */
final class StoreCache
{
    /** How many seconds to wait for a cache server. */
    private const PATIENCE = 2;

    /** @var array<string, FrontendInterface|null> By their name in env.php. */
    private array $frontends = [];
    /** @var array<string, array{string, bool}> For each entry, the hash that it last had and the verdict on it. */
    private array $verdicts = [];

    public function __construct(
        private readonly Deployment $deployment,
        private readonly ObjectManagerInterface $objectManager,
    ) {
    }

    /**
     * Whether the store has cached an entry that is out of date.
     *
     * @param callable(string): bool $isCurrent Judges the entry's text. It runs again only when that changes.
     */
    public function isStale(string $id, callable $isCurrent, string $type): bool
    {
        $cached = (string) $this->configEntry($id, $type);
        if ($cached === '') {
            return false;
        }
        $hash = hash('xxh128', $cached);
        if (($this->verdicts[$id][0] ?? null) !== $hash) {
            $this->verdicts[$id] = [$hash, !$isCurrent($cached)];
        }

        return $this->verdicts[$id][1];
    }

    /**
     * An entry of a cache type, the empty string if there is none, or null if that cache is off.
     */
    public function configEntry(string $id, string $type = 'config'): ?string
    {
        if (!$this->deployment->get("cache_types/$type")) {
            return null;
        }
        $name = $this->deployment->get("cache/type/$type/frontend") ?? 'default';
        try {
            $this->frontends[$name] ??= $this->connect($name);

            return (string) $this->frontends[$name]?->load($id);
        } catch (\Throwable $thrown) {
            unset($this->frontends[$name]);
            throw $thrown;
        }
    }

    /**
     * An entry that belongs to no cache type, or the empty string.
     */
    public function applicationEntry(string $id): string
    {
        return (string) $this->connect('default')?->load($id);
    }

    /**
     * Null means a file cache whose folder was deleted, and so holds nothing.
     */
    private function connect(string $id): ?FrontendInterface
    {
        $options = (array) $this->deployment->get("cache/frontend/$id");
        if (isset($options['backend_options']['remote_backend'])) {
            // Reading through a two-level cache would fill its local level.
            $options['backend'] = $options['backend_options']['remote_backend'];
            $options['backend_options'] = $options['backend_options']['remote_backend_options'] ?? [];
        }

        if (isset($options['backend_options']['server'])) {
            return $this->onServer($options);
        }
        if (in_array($options['backend'] ?? null, [null, \Cm_Cache_Backend_File::class], true)) {
            $folder = $options['backend_options']['cache_dir'] ?? 'cache';
            $folder = str_starts_with($folder, '/') ? $folder : $this->deployment->project->root . "/var/$folder";
            if (!file_exists($folder) && (is_readable(dirname($folder)) || !file_exists(dirname($folder)))) {
                return null;
            }
            if (!is_writable($folder)) {
                $options['backend'] = ReadOnlyFileCache::class;
                $options['backend_options']['cache_dir'] = $folder;
            }
        }

        return $this->create($options);
    }

    /**
     * @param array<string, mixed> $options
     */
    private function onServer(array $options): FrontendInterface
    {
        $options['backend_options'] = [
            // Preloaded keys would be answered from memory ever after, and a read would renew a lifetime.
            'preload_keys' => [],
            'auto_expire_refresh_on_load' => false,
            'timeout' => self::PATIENCE,
            'read_timeout' => self::PATIENCE,
            'connect_retries' => 0,
            // A late reply would be left on a persistent connection, for the next read to take as its own.
            'persistent' => '',
        ] + $options['backend_options'];
        try {
            $frontend = $this->create($options);
        } catch (\Exception) {
            $frontend = null;
        }
        // When it cannot connect, Magento turns to var/cache in silence, or fails on that folder.
        if ($frontend === null || $frontend->getBackend() instanceof \Zend_Cache_Backend_File) {
            throw new \RuntimeException('The cache server in env.php does not answer, or refuses the login.');
        }

        return $frontend;
    }

    /**
     * @param array<string, mixed> $options
     */
    private function create(array $options): FrontendInterface
    {
        $directories = new DirectoryList($this->deployment->project->root);

        return (new Factory(
            $this->objectManager,
            new Filesystem(
                $directories,
                new Filesystem\Directory\ReadFactory(new Filesystem\DriverPool()),
                new Filesystem\Directory\WriteFactory(new Filesystem\DriverPool(['file' => new UnwrittenFolders()]))
            ),
            $this->objectManager->get(ResourceConnection\Proxy::class)
        ))->create($options);
    }
}
