import type { Host } from '../core/events.ts'
import type { Adapter } from './adapter.ts'
import type { Installer } from './install/installer.ts'

interface HostParts {
  adapter(): Promise<{ adapter: Adapter }>
  installer(): Promise<{ installer: Installer }>
}

/** Each part is loaded only when it is used, since `gaffer hook` starts for every event. */
export const HOST_PARTS: Record<Host, HostParts> = {
  claude: { adapter: () => import('./claude/adapter.ts'), installer: () => import('./claude/installer.ts') },
  codex: { adapter: () => import('./codex/adapter.ts'), installer: () => import('./codex/installer.ts') },
  antigravity: {
    adapter: () => import('./antigravity/adapter.ts'),
    installer: () => import('./antigravity/installer.ts'),
  },
}
