import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'rolldown'

const bundled = new Set<string>()

/** Notes the package that a file of the build was taken from. */
export function noteBundled(path: string): void {
  const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]
  if (folder) bundled.add(folder)
}

export const noteLicences: Plugin = { name: 'note-licences', moduleParsed: ({ id }) => noteBundled(id) }

/** The licences of the libraries that the build has copied into the package, which ask to go with them. */
export function writeLicences(path: string): void {
  const notices = [...bundled].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`# ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
      '\n\n',
    )
  })
  writeFileSync(path, [...new Set(notices)].sort().join('\n\n'))
}
