import { readFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { Script } from 'node:vm'

export const bytecodePath = (file: string): string => `${file}.bytecode`

/**
 * Loads a built file with the bytecode that the build saved for it. Node 20 keeps none by itself, and to parse the
 * guard takes as long as to start Node. V8 ignores bytecode from another version of itself.
 */
export function loadPrecompiled<Exports>(file: string): { exports: Exports; script: Script } {
  const source = `(function (exports, require, __filename) {${readFileSync(file, 'latin1')}\n})`
  const script = new Script(source, { filename: file, cachedData: readFileSync(bytecodePath(file)) })
  const require = createRequire(file)
  // The chunks that it loads later require it in their turn.
  const module = Object.assign(new Module(file), { loaded: true })
  require.cache[file] = module
  script.runInThisContext()(module.exports, require, file)
  return { exports: module.exports, script }
}
