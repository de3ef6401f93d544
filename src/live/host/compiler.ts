import { readFileSync } from 'node:fs'
import { createJiti } from 'jiti'
import { realFolder } from '../../system/files.ts'
import { entryPath } from '../../system/installation.ts'
import { guardLoop, unaccounted } from './activity.ts'

const LOOP_GUARD = '__gafferGuardLoop'

/** The little of Babel that the plugin uses. jiti bundles Babel, without its types. */
interface Babel {
  template: { statement: { ast(code: string): unknown } }
}
interface LoopPath {
  ensureBlock(): void
  get(key: 'body'): { unshiftContainer(key: 'body', node: unknown): void }
}

/** The call is optional, since a hook may hand a function's text to a browser or a thread. */
function guardLoops({ template }: Babel): object {
  const Loop = (loop: LoopPath): void => {
    loop.ensureBlock()
    loop.get('body').unshiftContainer('body', template.statement.ast(`globalThis.${LOOP_GUARD}?.()`))
  }
  return { visitor: { Loop } }
}

export interface Importer {
  /** Runs a TypeScript or JavaScript file, with a guard in its loops, and resolves with its exports. */
  run(path: string): Promise<unknown>
  /** The next import of these files, given by their real paths, reads them again. */
  forget(paths: readonly string[]): void
}

export function createImporter(cache: string): Importer {
  Object.assign(globalThis, { [LOOP_GUARD]: guardLoop })
  const compiler = createJiti(import.meta.url, { fsCache: cache })
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    alias: { 'gaffer-hooks': entryPath('library') },
    transform: (options) => ({
      code: unaccounted(() => compiler.transform({ ...options, babel: { plugins: [guardLoops] } })),
    }),
  })
  return {
    // Left to itself, jiti would hand plain JavaScript to Node, which knows neither the guard nor the alias.
    run: async (path) =>
      jiti.evalModule(readFileSync(path, 'utf8'), { filename: path, async: true, forceTranspile: true }),
    forget(paths) {
      for (const path of Object.keys(jiti.cache)) if (paths.includes(realFolder(path))) delete jiti.cache[path]
    },
  }
}
