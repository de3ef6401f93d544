import { execFileSync } from 'node:child_process'
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { build, type OutputOptions, type Plugin } from 'rolldown'
import { minifySync } from 'rolldown/utils'
import { buildDashboard } from './build-dashboard.ts'
import { noteLicences, writeLicences } from './licences.ts'

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }
const transform = { define: { __BUILD__: JSON.stringify({ version, at: Date.now() }) } }

const entries = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.entry.ts'))
  .map((path) => [basename(path, '.entry.ts'), join('src', path)])

/**
 * A module named `table.ts` exports plain data only, and is built as JSON text. The client reads a mod's
 * syntax at every start, and reads a string thirty times faster than an object literal.
 */
const tablesAsJson: Plugin = {
  name: 'tables-as-json',
  async load(id) {
    if (!id.endsWith('/table.ts') || id.includes('/node_modules/')) return null
    const exported = Object.entries((await import(id)) as object).filter(([name]) => name !== 'default')
    const declare = ([name, value]: [string, unknown]): string =>
      `export const ${name} = /* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(value))})`
    return exported.map(declare).join('\n')
  },
}

rmSync('dist', { recursive: true, force: true })

/** CommonJS in lazily loaded chunks: on Node 20 the ES module loader alone would use up a hook's time budget. */
function buildForNode(input: string[][], output?: OutputOptions): Promise<unknown> {
  return build({
    input: Object.fromEntries(input),
    platform: 'node',
    // These load native code or their own files, so they can't be bundled.
    external: ['libsql', 'jiti', 'pg'],
    // Its `main` is a UMD file whose requires a bundler can't follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    transform,
    plugins: [tablesAsJson, noteLicences],
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: 'chunks/[name]-[hash].cjs',
      // One character past ASCII makes Node decode a whole file the slow way.
      charset: 'ascii',
      comments: false,
      ...output,
    },
  })
}

// The command is built alone, so that all of `gaffer hook` stays in its first file.
await buildForNode(entries.filter(([name]) => name === 'gaffer'))
await buildForNode(entries.filter(([name]) => name !== 'gaffer' && name !== 'check'))
chmodSync('dist/gaffer.cjs', 0o755)

// So is `gaffer check`, since bytecode is saved for one file. Judging runs no command, and writes nothing.
await buildForNode(
  entries.filter(([name]) => name === 'check'),
  { minify: true, dynamicImportInCjs: false },
)
const home = mkdtempSync(join(tmpdir(), 'gaffer-build-'))
const saver = [resolve('node_modules/.bin/jiti'), resolve('scripts/save-bytecode.ts'), resolve('dist/check.cjs')]
execFileSync(process.execPath, saver, { cwd: home, env: { HOME: home } })
rmSync(home, { recursive: true })

execFileSync('node_modules/.bin/tsc', ['-p', 'src/library/tsconfig.types.json'], { stdio: 'inherit' })
// The library is CommonJS, which both `import` and `require` can load, and its types must say so.
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n')

/**
 * The client reads a minified guard a third faster. It can't read minified hooks at all, since it follows `$` and `on`
 * by name, so the guard is a file of its own that the one hooks module imports.
 */
const minifyGuard: Plugin = {
  name: 'minify-guard',
  renderChunk: (code, { fileName, isEntry }) => (isEntry ? null : minifySync(fileName, code, { module: true }).code),
}

await build({
  input: 'src/hosts/claude/mod/register.ts',
  platform: 'neutral',
  transform,
  plugins: [tablesAsJson, noteLicences, minifyGuard],
  output: {
    dir: 'plugin/hooks',
    format: 'esm',
    comments: false,
    minify: false,
    chunkFileNames: '[name].js',
    codeSplitting: { groups: [{ name: 'guard', test: /node_modules\/unbash\/|src\/(shell|guard)\// }] },
  },
})

await buildDashboard()
writeLicences('dist/licences.txt')
