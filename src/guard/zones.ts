import { isWithin, parentOf, withoutSlash } from '../shell/paths.ts'
import type { Situation } from './judgement.ts'

/** `cache` is where dependencies and tools are kept in the home folder. */
export type Zone = 'project' | 'temporary' | 'cache' | 'home' | 'system' | 'elsewhere'

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders\/[^/]+\/[^/]+\/[TC]|dev\/shm)(?=\/|$)/
const SYSTEM =
  /^(?:\/private)?\/(?:usr|etc|opt|s?bin|lib\w*|boot|dev|proc|sys|var|run|nix|snap|System|Library|Applications|home\/linuxbrew)(?:\/|$)/
const SYSTEM_TREE =
  /^(?:\/private)?\/(?:usr(?:\/(?:s?bin|lib\w*|local|share))?|etc|opt|s?bin|lib\w*|boot|dev|proc|sys|var(?:\/lib)?|nix|home|root|private|System(?:\/.*)?|Library|Applications|Users|Volumes)?$/
const CACHE =
  /^\/(?:go\/(?:pkg|bin)|sdk|\.cargo\/(?:registry|git|bin)|\.rustup|\.npm\/_(?:npx|cacache|logs)|\.nvm|\.volta|\.bun\/(?:install|bin)|\.deno|\.yarn\/(?:berry\/)?cache|\.pnpm-store|\.m2\/repository|\.gradle\/(?:caches|wrapper)|\.ivy2\/cache|\.nuget\/packages|\.dotnet\/(?:sdk|tools)|\.gem\/ruby|\.(?:rb|py)env|\.rvm|\.asdf|\.sdkman|\.pub-cache|\.hex\/packages|\.cabal|\.ghcup|\.opam|\.conan2?\/p|\.virtualenvs|(?:mini|ana)conda3?|\.local\/(?:bin|lib|pipx|share\/(?:mise|uv|pnpm|pipx|virtualenvs))|(?:\.cache|Library\/Caches)\/(?:go-build|pip|uv|pypoetry|yarn|pnpm|node[\w-]*|deno|composer|pre-commit|ms-playwright|bazel|Homebrew|CocoaPods|golangci-lint)|Library\/(?:pnpm|Python|Android\/sdk|Developer\/Xcode\/DerivedData))(?:\/|$)/
const RAW_DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|k?mem$)/

/** A folder that holds the home folder or the system is no project, even when the agent was started in it. */
function canBeProject(folder: string, home: string): boolean {
  return !isWithin(home, folder) && !SYSTEM_TREE.test(folder)
}

/** The project's folder, or the added folder, that holds a path. */
export function projectOf(path: string, { root, directories, locations }: Situation): string | undefined {
  const holds = (folder: string): boolean => isWithin(path, folder) && canBeProject(folder, locations.home)
  return holds(root) ? root : directories?.map(withoutSlash).find(holds)
}

export function zoneOf(path: string, situation: Situation): Zone {
  const { home } = situation.locations
  if (projectOf(path, situation)) return 'project'
  if (home !== '/' && isWithin(path, home)) return CACHE.test(path.slice(home.length)) ? 'cache' : 'home'
  if (TEMPORARY.test(path)) return 'temporary'
  return SYSTEM.test(path) ? 'system' : 'elsewhere'
}

export const isTemporaryRoot = (path: string): boolean => TEMPORARY.test(path) && !TEMPORARY.test(parentOf(path))
export const isRawDevice = (path: string): boolean => RAW_DEVICE.test(path)

/** What a folder is, when losing it would be a catastrophe. */
export function vitalRoleOf(path: string, { locations }: Situation): string | undefined {
  if (path.toLowerCase() === locations.home.toLowerCase()) return 'the home folder'
  if (isWithin(locations.home, path) && !isTemporaryRoot(path)) return `${path}, which holds the home folder`
  return SYSTEM_TREE.test(path) ? `the system folder ${path}` : undefined
}

/** A path as the user would name it. */
export function nameOf(path: string, { root, locations }: Situation): string {
  if (path !== root && isWithin(path, root) && canBeProject(root, locations.home)) return path.slice(root.length + 1)
  return isWithin(path, locations.home) && locations.home !== '/' ? `~${path.slice(locations.home.length)}` : path
}
