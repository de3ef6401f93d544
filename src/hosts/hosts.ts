import type { Host } from '../core/events.ts'
import type { Adapter } from './adapter.ts'
import { adapter as antigravity } from './antigravity/adapter.ts'
import { adapter as claude } from './claude/adapter.ts'
import { adapter as codex } from './codex/adapter.ts'
import type { Installer } from './install/installer.ts'

interface HostParts {
  adapter: Adapter
  installer(): Promise<{ installer: Installer }>
}

export const HOST_PARTS: Record<Host, HostParts> = {
  claude: { adapter: claude, installer: () => import('./claude/installer.ts') },
  codex: { adapter: codex, installer: () => import('./codex/installer.ts') },
  antigravity: { adapter: antigravity, installer: () => import('./antigravity/installer.ts') },
}
