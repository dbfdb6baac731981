<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Boot;

use Bricklayer\Magento\Config\DiScopes;
use Bricklayer\Magento\Run\Sandbox;
use Bricklayer\Magento\Run\SandboxFactory;
use Bricklayer\Project;
use Magento\Framework\App\Cache\Frontend\Factory as CacheFactory;
use Magento\Framework\App\ObjectManager\Environment\Developer;
use Magento\Framework\App\ObjectManager;
use Magento\Framework\App\View\Deployment\Version\Storage\File as StaticVersion;
use Magento\Framework\Cache\LockGuardedCacheLoader;
use Magento\Framework\Filesystem\Driver\File;
use Magento\Framework\Filesystem\DriverPool;
use Magento\Framework\Interception\ObjectManager\ConfigInterface;
use Magento\Framework\Interception\PluginList\PluginList;
use Magento\Framework\Lock\LockManagerInterface;
use Magento\Framework\Logger\Handler\Base as LogHandler;
use Magento\Framework\Mview\Config\Data as ViewData;
use Magento\Framework\ObjectManager\ConfigLoaderInterface;
use Magento\Framework\ObjectManager\FactoryInterface;
use Magento\Indexer\Model\Config\Data as IndexerData;
use Psr\Log\LoggerInterface;
use Psr\Log\NullLogger;

/**
 * Magento's developer environment, with private stand-ins for the parts that would touch the store.
 */
final class Environment extends Developer
{
    /** The initialization parameter that carries our shared instances. */
    public const SERVICES = 'bricklayer_services';

    /** @var array<string, object> */
    private array $services = [];

    public function getObjectManagerFactory(mixed $arguments): FactoryInterface
    {
        $this->services = $arguments[self::SERVICES];
        if (isset($this->services[Sandbox::class])) {
            $this->configPreference = SandboxFactory::class;
        }

        return parent::getObjectManagerFactory($arguments);
    }

    public function configureObjectManager(ConfigInterface $diConfig, mixed &$sharedInstances): void
    {
        $objectManager = ObjectManager::getInstance();
        foreach ($this->services as $type => $service) {
            $sharedInstances[$type] = $service;
        }
        $objectManager->get(ClassLoader::class)->takeOverGeneration();
        $scopes = $objectManager->get(DiScopes::class);
        $objectManager->configure($scopes->read('global'));

        $sharedInstances[$diConfig->getPreference(ConfigLoaderInterface::class)] = new ConfigLoader($scopes);
        $sharedInstances[$diConfig->getPreference(CacheFactory::class)] = $objectManager->get(PrivateCacheFactory::class);
        $sharedInstances[$diConfig->getPreference(LockManagerInterface::class)] = new PrivateLocks();
        $sharedInstances[$diConfig->getPreference(LoggerInterface::class)] = new NullLogger();
        $objectManager->configure([
            'preferences' => [StaticVersion::class => UnsavedStaticVersion::class],
            // Log handlers write under the store's root whatever the directory list says.
            LogHandler::class => ['arguments' => ['filePath' => $objectManager->get(Project::class)->stateDir . '/']],
            // Magento_RemoteStorage brings a pool of its own, whose files would go unwatched.
            $diConfig->getPreference(DriverPool::class) => ['arguments' => [
                'extraTypes' => [DriverPool::FILE => ['instance' => File::class]],
            ]],
            // Directly, because the store may have its config cache switched off. See PrivateCache::test().
            IndexerData::class => ['arguments' => ['cache' => ['instance' => PrivateCache::class]]],
            ViewData::class => ['arguments' => ['cache' => ['instance' => PrivateCache::class]]],
            LockGuardedCacheLoader::class => ['arguments' => ['locker' => ['instance' => PrivateLocks::class]]],
            PluginList::class => ['arguments' => [
                'cache' => ['instance' => PrivateCache::class, 'shared' => false],
                'reader' => ['instance' => DiScopes::class],
                'configLoader' => ['instance' => LazyPluginListGenerator::class],
                'pluginListGenerator' => ['instance' => LazyPluginListGenerator::class],
            ]],
            LazyPluginListGenerator::class => ['arguments' => [
                'reader' => ['instance' => DiScopes::class],
                'logger' => ['instance' => NullLogger::class],
            ]],
        ]);
        $diConfig->setInterceptionConfig(new LazyInterception($scopes, $diConfig, $this->envFactory->getRelations()));
    }
}
