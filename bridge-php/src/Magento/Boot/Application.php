<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Boot;

use Bricklayer\Magento\Config\DiScopes;
use Bricklayer\Magento\Config\Fingerprints;
use Bricklayer\Magento\Deployment;
use Bricklayer\Magento\InArea;
use Bricklayer\Magento\Modules;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\ReadsOnlyFiles;
use Bricklayer\Magento\Run\Sandbox;
use Bricklayer\Project;
use Magento\Framework\App\Config\Initial;
use Magento\Framework\App\Filesystem\DirectoryList;
use Magento\Framework\App\ObjectManager;
use Magento\Framework\App\ResourceConnection;
use Magento\Framework\App\State;
use Magento\Framework\Config\File\ConfigFilePool;
use Magento\Framework\Filesystem\Driver\File;
use Magento\Framework\Filesystem\DriverPool;
use Magento\Framework\ObjectManagerInterface;

/**
 * Magento, booted from the files on disk in such a way that the store does not notice.
 *
 * Caches, generated code, logs and sessions are private, and the database connection is read-only.
 * With a sandbox it serves one call, which may write inside a transaction that is rolled back.
 */
final class Application
{
    /** @var array<string, object> Our own services, which every object manager shares. */
    private readonly array $services;
    private readonly DiScopes $scopes;
    private readonly PrivateCache $cache;
    private readonly ObjectManagerFactory $factory;
    /** Serves the handlers that read only files. */
    private ?ObjectManagerInterface $kept = null;
    /** Serves the current call, if its handler may read the database. */
    private ?ObjectManagerInterface $current = null;

    public function __construct(private readonly Deployment $deployment, private readonly ?Sandbox $sandbox = null)
    {
        $project = $deployment->project;
        // Read first, so that a broken env.php is reported without Magento quoting it.
        $deployment->mode();
        require_once $project->root . '/app/bootstrap.php';
        self::watchForNewComponents($project);

        $fingerprints = new Fingerprints($project);
        $modules = new Modules($deployment);
        $files = new WatchedFiles($project);
        $this->scopes = new DiScopes($deployment, $modules, $fingerprints);
        $this->cache = new PrivateCache();
        $this->services = [
            self::class => $this,
            Project::class => $project,
            Deployment::class => $deployment,
            Modules::class => $modules,
            Fingerprints::class => $fingerprints,
            DiScopes::class => $this->scopes,
            PrivateCache::class => $this->cache,
            ClassLoader::class => ClassLoader::install($project, new GeneratedCode($fingerprints, $modules)),
            File::class => $files,
        ] + ($sandbox?->services() ?? []);
        $this->factory = $this->newFactory('var|generated');
    }

    /**
     * Builds the next call's object manager, which reads only files.
     */
    public function prepare(): void
    {
        $this->current = $this->newObjectManager();
        foreach ([State::class, Initial::class, ResourceConnection::class] as $service) {
            $this->current->get($service);
        }
    }

    /**
     * @param array<string, mixed> $args The call's arguments.
     */
    public function handler(string $class, array $args): object
    {
        if ($this->sandbox === null && is_subclass_of($class, ReadsOnlyFiles::class)) {
            ObjectManager::setInstance($this->kept ??= $this->newObjectManager());
            return $this->kept->create($class);
        }
        $this->current ??= $this->newObjectManager();
        if (is_subclass_of($class, InArea::class)) {
            AreaEntry::enter($this->current, $class::area($args), $this->scopes->areas());
            $this->sandbox?->enclose($this->current);
        } elseif (is_subclass_of($class, ReadsEntities::class)) {
            // The plugins on setAreaCode() would read the store's whole configuration.
            (new \ReflectionProperty(State::class, '_areaCode'))->setValue($this->current->get(State::class), 'global');
        }

        return $this->current->create($class);
    }

    /**
     * Forgets whatever the call read from the database.
     */
    public function endCall(): void
    {
        $this->current?->get(ResourceConnection::class)->closeConnection();
        $this->current = null;
        $this->cache->endCall();
    }

    /**
     * Builds a further object manager within a call, as a new HTTP request would get it. It shares the
     * call's cache, and has a static folder of its own, since rendering a page writes there.
     *
     * @param array<string, object> $services More shared instances.
     */
    public function forRequest(array $services): ObjectManagerInterface
    {
        return $this->newObjectManager($this->newFactory('var|generated|pub/static'), $services);
    }

    /**
     * @param string $private A pattern for the folders that move to the state folder.
     */
    private function newFactory(string $private): ObjectManagerFactory
    {
        return new ObjectManagerFactory(
            self::directories($this->deployment->project, $private),
            new DriverPool([DriverPool::FILE => $this->services[File::class]]),
            new ConfigFilePool(),
            $this->scopes
        );
    }

    /**
     * @param array<string, object> $services
     */
    private function newObjectManager(?ObjectManagerFactory $factory = null, array $services = []): ObjectManagerInterface
    {
        $factory ??= $this->factory;
        $objectManager = $factory->createWith(self::arguments($this->deployment), $services + $this->services);
        $this->sandbox?->enclose($objectManager);

        return $objectManager;
    }

    /**
     * @return array<string, mixed>
     */
    private static function arguments(Deployment $deployment): array
    {
        $db = (array) $deployment->get('db');
        foreach ($db['connection'] ?? [] as $name => $connection) {
            // The adapter repeats these statements whenever it reconnects.
            $db['connection'][$name]['initStatements'] = rtrim($connection['initStatements'] ?? 'SET NAMES utf8', '; ')
                . ';SET SESSION TRANSACTION READ ONLY;';
        }

        return [
            'MAGE_CONFIG' => [
                'db' => $db,
                'session' => ['save' => 'files'],
            ],
        ] + $_SERVER;
    }

    private static function directories(Project $project, string $folders): DirectoryList
    {
        $private = [];
        foreach (DirectoryList::getDefaultConfig() as $code => $directory) {
            if (preg_match("~^($folders)(/|$)~", $directory[DirectoryList::PATH]) === 1) {
                $path = $project->stateDir . '/' . $directory[DirectoryList::PATH];
                $private[$code] = [DirectoryList::PATH => $path] + $directory;
            }
        }

        return new DirectoryList($project->root, $private);
    }

    private static function watchForNewComponents(Project $project): void
    {
        $list = $project->root . '/app/etc/registration_globlist.php';
        foreach (is_file($list) ? require $list : [] as $pattern) {
            $project->dependencies->addPattern($project->root . '/' . $pattern);
        }
    }
}
