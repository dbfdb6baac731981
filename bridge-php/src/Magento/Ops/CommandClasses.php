<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Ops;

use Magento\Framework\Console\CommandListInterface;
use Magento\Framework\Console\CommandLocator;
use Magento\Framework\ObjectManager\ConfigInterface;

/**
 * Names what bin/magento builds its commands from, in its order, without loading any command.
 */
final class CommandClasses
{
    private const SETUP = 'Magento\Setup\Console\CommandList';
    /** Magento 2.4.8 has these in place of that list, and beside the one in di.xml. */
    private const SETUP_LOADER = 'Magento\Setup\Console\CommandLoader';
    private const LOADER = 'Magento\Framework\Console\CommandLoader';

    public function __construct(private readonly ConfigInterface $di)
    {
    }

    /**
     * @return list<string> Commands, and lists of commands that cannot be taken apart.
     */
    public function __invoke(): array
    {
        $declared = $this->di->getArguments($this->di->getPreference(CommandListInterface::class))['commands'] ?? [];

        return array_map(static fn (string $class): string => ltrim($class, '\\'), [
            ...class_exists(self::SETUP_LOADER)
                ? array_values((new \ReflectionClass(self::SETUP_LOADER))->getDefaultProperties()['commands'])
                : self::members(self::SETUP),
            ...array_column($declared, 'instance'),
            ...array_merge(...array_map([$this, 'members'], array_filter(CommandLocator::getCommands(), 'class_exists'))),
            ...array_column($this->di->getArguments(self::LOADER)['commands'] ?? [], 'class'),
        ]);
    }

    /**
     * @return list<string>
     */
    private static function members(string $list): array
    {
        if (!method_exists($list, 'getCommandsClasses')) {
            return [$list];
        }
        $class = new \ReflectionClass($list);

        return array_values($class->getMethod('getCommandsClasses')->invoke($class->newInstanceWithoutConstructor()));
    }
}
