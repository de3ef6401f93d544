import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'rolldown'
import { noteBundled, noteLicences } from './licences.ts'

const SOURCE = 'src/dashboard/page'
const TARGET = 'dist/dashboard'
const STYLES = ['base', 'parts', 'charts', 'journal', 'explanation', 'workers']
const FONTS = ['geist', 'geist-mono']

const fontFolder = (font: string): string => `node_modules/@fontsource-variable/${font}`
const joined = (paths: string[]): string => paths.map((path) => readFileSync(path, 'utf8')).join('\n')

/** Everything that the page loads, in one folder, so that it needs nothing from the network. */
export async function buildDashboard(): Promise<void> {
  await build({
    input: `${SOURCE}/main.tsx`,
    platform: 'browser',
    tsconfig: `${SOURCE}/tsconfig.json`,
    plugins: [noteLicences],
    output: { file: `${TARGET}/page.js`, format: 'esm', minify: true },
  })
  writeFileSync(`${TARGET}/page.css`, joined(STYLES.map((name) => `${SOURCE}/styles/${name}.css`)))
  for (const name of ['index.html', 'icon.svg']) copyFileSync(`${SOURCE}/${name}`, `${TARGET}/${name}`)
  for (const font of FONTS) {
    copyFileSync(`${fontFolder(font)}/files/${font}-latin-wght-normal.woff2`, `${TARGET}/${font}.woff2`)
    noteBundled(fontFolder(font))
  }
}
