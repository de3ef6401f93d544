import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { HostRule } from '../../core/events.ts'
import { readHostFile } from '../settings-file.ts'

const EVERY_COMMAND: HostRule = { behavior: 'ask', rule: 'Bash' }
/** A repository's rules must not be able to stall the hook, since Codex then runs the command. */
const MAX_PROJECT_CHARS = 32 * 1024
const MAX_SPELLINGS = 256
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source
const COMMENT = new RegExp(`(${STRING})|#.*`, 'g')
const CALL = new RegExp(`\\b(\\w+)\\s*\\(((?:${STRING}|[^()"'])*)\\)`, 'g')
const ARGUMENT = new RegExp(
  `(?:(\\w+)\\s*=\\s*)?(${STRING}|\\[(?:${STRING}|\\[(?:${STRING}|[^[\\]"'])*\\]|[^[\\]"'])*\\]|\\w+)`,
  'g',
)

export function codexFolder(home: string, env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(home, '.codex'))
}

/** The user's `prompt` and `forbidden` rules, spelled as Claude Code's. */
export function readRules(home: string, env: NodeJS.ProcessEnv, root: string, system = '/etc/codex'): HostRule[] {
  const own = [codexFolder(home, env), system]
  const above: string[] = []
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) above.push(join(folder, '.codex'))
  try {
    // An administrator's rules are TOML, whose parser every hook would have to load.
    if (readHostFile(join(system, 'requirements.toml')).includes('prefix_rules')) return [EVERY_COMMAND]
    const sources = own.flatMap(rulesFilesOf).map(readHostFile)
    let spare = MAX_PROJECT_CHARS
    for (const path of above.filter((folder) => !own.includes(folder)).flatMap(rulesFilesOf)) {
      const source = readHostFile(path)
      spare -= source.length
      if (spare < 0) return [EVERY_COMMAND]
      sources.push(source)
    }
    return sources.flatMap(parseRules)
  } catch {
    return [EVERY_COMMAND]
  }
}

function rulesFilesOf(configFolder: string): string[] {
  const folder = join(configFolder, 'rules')
  const names = existsSync(folder) ? readdirSync(folder) : []
  return names.filter((name) => name.endsWith('.rules')).map((name) => join(folder, name))
}

/** A rules file is a program in Starlark. Where it is more than calls with literals, it may match any command. */
export function parseRules(source: string): HostRule[] {
  const code = source.replace(COMMENT, '$1')
  if (code.replace(CALL, '').trim()) return [EVERY_COMMAND]
  return [...code.matchAll(CALL)].flatMap(([, name, args = '']) => (name === 'prefix_rule' ? prefixRules(args) : []))
}

function prefixRules(args: string): HostRule[] {
  if (/[^\s,]/.test(args.replace(ARGUMENT, ''))) return [EVERY_COMMAND]
  const positions = ['pattern', 'decision']
  const given = new Map([...args.matchAll(ARGUMENT)].map(([, name, value], at) => [name ?? positions[at], value]))
  const decision = given.get('decision')?.slice(1, -1) ?? 'allow'
  if (decision === 'allow') return []
  try {
    const pattern = given
      .get('pattern')
      ?.replaceAll("'", '"')
      .replace(/,\s*\]/g, ']')
    const behavior = decision === 'forbidden' ? 'deny' : 'ask'
    return spellingsOf(JSON.parse(pattern ?? '')).map((prefix) => ({ behavior, rule: `Bash(${prefix.trim()}:*)` }))
  } catch {
    return [EVERY_COMMAND]
  }
}

/** Each word of a pattern may be a list of choices. */
function spellingsOf(pattern: (string | string[])[]): string[] {
  const count = pattern.reduce((product, word) => product * Math.max(1, [word].flat().length), 1)
  if (count > MAX_SPELLINGS) throw new RangeError('The pattern has too many spellings.')
  return pattern.reduce<string[]>(
    (prefixes, word) => prefixes.flatMap((prefix) => [word].flat().map((choice) => `${prefix} ${choice}`)),
    [''],
  )
}
