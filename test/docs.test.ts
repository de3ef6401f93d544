import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { loadSettings } from '../src/config/load.ts'
import { configSchema } from '../src/config/schema.ts'
import { scratch } from './support/fixtures.ts'
import { ROOT } from './support/scratch.ts'

const names = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
)
const pages = names.map((name) => ({ name, text: readFileSync(join(ROOT, name), 'utf8') }))
const manual = pages.map(({ text }) => text).join('\n')
const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code)

test("the README's first command prints what the README shows", async () => {
  const [{ text }] = pages
  const [, command] = /gaffer check '(.*)'/.exec(blocks(text, 'sh')[0])
  const home = scratch()
  home.write('package.json', readFileSync(join(ROOT, 'package.json'), 'utf8'))
  const { stdout } = await home.gaffer(['check', command])
  expect(stdout).toContain(blocks(text, 'text')[0])
})

test('every TOML example is a config with no mistake', () => {
  const home = scratch()
  const examples = blocks(manual, 'toml')
  expect(examples.length).toBeGreaterThan(5)
  for (const example of examples) {
    home.configure(example)
    expect(loadSettings(home.locations).problems, example).toEqual([])
  }
})

test('every setting is in the manual', () => {
  const keysOf = ({ properties = {}, items }) => [
    ...Object.entries(properties).flatMap(([key, inner]) => [key, ...keysOf(inner)]),
    ...(items ? keysOf(items) : []),
  ]
  const keys = keysOf(z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' }))
  expect(keys).toContain('idle_seconds')
  expect(keys.filter((key) => !new RegExp(`[\`.[]${key}[\`.\\]]`).test(manual))).toEqual([])
})

test('every command is in the manual', async () => {
  const { stdout } = await scratch().gaffer(['--help'])
  const commands = [...stdout.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name)
  expect(commands.filter((name) => !manual.includes(`gaffer ${name}`))).toEqual(['help'])
})

test('every link leads to a file and a heading', () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)#?([\w-]*)\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? join(ROOT, dirname(name), file) : join(ROOT, name)
      return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : [`${name}: ${link}`]
    }),
  )
  expect(broken).toEqual([])
})
