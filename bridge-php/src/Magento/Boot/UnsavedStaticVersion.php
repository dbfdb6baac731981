<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Boot;

use Magento\Framework\App\View\Deployment\Version\Storage\File;

/**
 * Reads the version of the static files. Magento makes one up if there is none, as after setup:upgrade, and this
 * does not save it. It is not final because Magento may generate an interceptor for it.
 */
class UnsavedStaticVersion extends File
{
    public function save(mixed $data): void
    {
    }
}
