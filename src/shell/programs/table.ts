import { CHECKERS, NODE_CHECKERS, PYTHON_CHECKERS } from './checkers.ts'
import { CLOUD } from './cloud.ts'
import { COMPILED } from './compiled.ts'
import { CONTAINERS } from './containers.ts'
import { DATABASES, NODE_MIGRATORS } from './databases.ts'
import { DISKS } from './disks.ts'
import { FILES } from './files.ts'
import { FORGES } from './forges.ts'
import { GIT } from './git.ts'
import { JAVASCRIPT } from './javascript.ts'
import { MACOS } from './macos.ts'
import { MANAGED } from './managed.ts'
import { NETWORK } from './network.ts'
import type { Family } from './program.ts'
import { PYTHON } from './python.ts'
import { SERVICES } from './services.ts'
import { SYSTEM } from './system.ts'
import { TEXT } from './text.ts'
import { TOOLCHAINS } from './toolchains.ts'
import { TOOLING } from './tooling.ts'
import { VERSIONING } from './versioning.ts'
import { WINDOWS } from './windows.ts'
import { WRAPPERS } from './wrappers.ts'

// Every export of this module is plain JSON. The build replaces it with one string, which loads thirty times faster.
export { CODE_SIGNS } from './code.ts'
export { QUERIES } from './databases.ts'
export { ENVIRONMENT } from './environment.ts'
export { NODE_PACKAGES, PLAIN_NODE } from './javascript.ts'
export { PLAIN_PYTHON } from './python.ts'
export { SIGNS } from './signs.ts'
export { TASK_NAMES } from './tooling.ts'

export const FAMILIES: Record<string, Family> = {
  text: TEXT,
  files: FILES,
  wrappers: WRAPPERS,
  system: SYSTEM,
  disks: DISKS,
  macos: MACOS,
  windows: WINDOWS,
  network: NETWORK,
  git: GIT,
  versioning: VERSIONING,
  forges: FORGES,
  javascript: { ...JAVASCRIPT, ...NODE_MIGRATORS, ...NODE_CHECKERS },
  python: { ...PYTHON, ...PYTHON_CHECKERS },
  compiled: COMPILED,
  managed: MANAGED,
  toolchains: TOOLCHAINS,
  checkers: CHECKERS,
  tooling: TOOLING,
  containers: CONTAINERS,
  cloud: CLOUD,
  databases: DATABASES,
  services: SERVICES,
}
