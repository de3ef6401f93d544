import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build } from 'rolldown'

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }
const transform = { define: { __BUILD__: JSON.stringify({ version, at: Date.now() }) } }

const entries = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.entry.ts'))
  .map((path) => [basename(path, '.entry.ts'), join('src', path)])

rmSync('dist', { recursive: true, force: true })

// CommonJS in lazily loaded chunks: on Node 20 the ES module loader alone would use up a hook's time budget.
await build({
  input: Object.fromEntries(entries),
  platform: 'node',
  // These load native code or their own files, so they can't be bundled.
  external: ['libsql', 'jiti', 'pg'],
  transform,
  output: { dir: 'dist', format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name]-[hash].cjs' },
})
chmodSync('dist/gaffer.cjs', 0o755)
