import { act, hostOf } from '../actions.ts'
import { type Call, emit, obscure, pathOf } from '../call.ts'
import type { Effect, WriteEffect } from '../effects.ts'
import { DEEP, DOWNLOADED, isPattern, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName, parentOf, withoutSlash } from '../paths.ts'
import { touch } from '../touch.ts'
import { EMPTIES } from './sed.ts'

type Transfer = NonNullable<WriteEffect['source']>['by']

const FILTERS = /^(?:g?sed|g?awk|e?grep|perl|[jy]q|sort|uniq|head|tail|cut|cat|tr|iconv|expand|fold|fmt)$/
const RECENT_STEPS = 8
const REPLACES_ANYWAY = 'replaces a file even if the step before has failed'
const HARD_LINK = "makes a hard link, which can't be followed later"

function endsOf(call: Call): { sources: string[]; target: string } {
  const [folder] = valuesOf(call, '-t --target-directory')
  if (folder !== undefined) return { sources: call.operands, target: `${folder}/` }
  if (call.operands.length === 1 && isPattern(call.operands[0] ?? '') && call.name !== 'ln') {
    obscure(call, `gives ${call.name} a glob and no target, so one match may replace another`)
  }
  if (call.operands.length === 1) return { sources: call.operands, target: '.' }
  // In `cp a b --sparse always` the last word belongs to an option that isn't declared.
  const late = call.options.find(({ name, spec, values, after }) => {
    return !spec && name.startsWith('--') && values.length === 0 && after > 1 && after < call.operands.length
  })
  if (late) obscure(call, `gives ${call.name} ${late.name}, an unknown option`)
  const operands = call.operands.slice(0, late?.after)
  return { sources: operands.slice(0, -1), target: operands.at(-1) ?? '.' }
}

export function arrive(call: Call, source: string, target: string, by: Transfer, how?: WriteEffect['how']): void {
  const { written } = call.frame.line
  const path = pathOf(call, target)
  // A source that ends in a slash stands for what is in it.
  const from = has(call, '-T --no-target-directory') || /(?:^|\/)\.$/.test(source) ? `${source}/` : source
  const text = written.get(pathOf(call, source))?.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN
  const spares =
    has(call, '-n --no-clobber --ignore-existing') && !has(call, '-f --force -i --interactive') && by !== 'link'
  touch(call.step, { kind: 'write', path, how: spares ? 'create' : how, source: { path: pathOf(call, from), by } })
  written.set(path, text).set(`${withoutSlash(path)}/${baseName(source)}`, text)
}

export function copy(call: Call): void {
  const { sources, target } = endsOf(call)
  const by = has(call, '-s --symbolic-link -l --link') ? 'link' : 'copy'
  if (has(call, '-l --link')) obscure(call, HARD_LINK)
  if (has(call, '--parents')) act(call, 'unpack', target)
  for (const source of sources) {
    act(call, has(call, '-r -R -a --recursive --archive') ? 'search' : 'read', source)
    // GNU cp takes `folder/` for the folder, and the one on macOS for its content.
    if (source.endsWith('/')) act(call, 'unpack', target)
    arrive(call, withoutSlash(source), target, by)
  }
}

/** Whether the step before filtered `original` into `path`: `jq … a > b && mv b a` is an edit of `a`. */
function holdsFiltered(call: Call, path: string, original: string): boolean {
  const does =
    (kind: string, wanted: string) =>
    (effect: Effect): boolean =>
      effect.kind === kind && 'path' in effect && effect.path === wanted && !('how' in effect && effect.how)
  const writer = call.frame.line.steps.at(-2)
  if (!writer || !FILTERS.test(writer.argv[0] ?? '') || writer.sideFiles?.includes(path)) return false
  if (writer.argv.slice(1).some((arg) => EMPTIES.test(arg) || arg.startsWith('END'))) return false
  return writer.effects.some(does('write', path)) && writer.effects.some(does('read', original))
}

export function move(call: Call): void {
  const { sources, target } = endsOf(call)
  const destination = pathOf(call, target)
  if (sources.some((source) => source.includes(DEEP)) && !target.endsWith('/') && !isPattern(target)) {
    obscure(call, 'moves many files to what may be one name')
  }
  for (const source of sources) {
    const path = pathOf(call, source)
    const isRewrite = holdsFiltered(call, path, destination)
    if (isRewrite && !call.frame.followsSuccess) obscure(call, REPLACES_ANYWAY)
    arrive(call, withoutSlash(source), target, isRewrite ? 'copy' : 'move', isRewrite ? 'edit' : undefined)
    touch(call.step, { kind: 'delete', path, movedTo: destination })
  }
}

/** `sort a | sponge a` is an edit of `a`. With anything else before it, the file is replaced. */
export function sponge(call: Call): void {
  const effects = call.frame.line.recentEffects(RECENT_STEPS)
  for (const file of call.operands) {
    const isRead = effects.some((effect) => effect.kind === 'read' && !effect.how && effect.path === pathOf(call, file))
    act(call, isRead || has(call, '-a') ? 'edit' : 'write', file)
    if (isRead) obscure(call, REPLACES_ANYWAY)
  }
}

export function link(call: Call): void {
  const { sources, target } = endsOf(call)
  const isRelative = has(call, '-s --symbolic') && !has(call, '-r --relative')
  const place = pathOf(call, target)
  if (!has(call, '-s --symbolic')) obscure(call, HARD_LINK)
  for (const source of sources) {
    // A symbolic link is read from its own folder, which is the target or the target's parent.
    const isFolder = target === '.' || target.endsWith('/')
    const folders = isRelative ? [isFolder ? place : parentOf(place)] : [call.cwd]
    for (const cwd of folders) act({ ...call, cwd }, 'handed', source)
    arrive(call, withoutSlash(source), target, 'link', has(call, '-f --force -i --interactive') ? undefined : 'create')
  }
}

/** rsync and scp. */
export function sync(call: Call): void {
  const { sources, target } = endsOf(call)
  const isRemote = (operand: string): boolean => /^[^/]*:/.test(operand)
  const remote = call.operands.find(isRemote)
  if (remote) emit(call, { kind: 'network', host: hostOf(remote.replace(/:(?!\/\/).*/, '')), sends: true })
  if (has(call, '-n --dry-run --list-only') && call.name === 'rsync') return
  const deletes = call.options.some(({ name }) => name.startsWith('--del'))
  for (const source of sources) {
    if (!isRemote(source))
      act(call, has(call, '--remove-source-files --remove-sent-files') ? 'search delete' : 'search', source)
    if (isRemote(target)) continue
    if (!isRemote(source)) arrive(call, source, target, 'copy')
    if (isRemote(source) || source.endsWith('/')) act(call, 'unpack', target)
  }
  if (deletes) act(call, isRemote(target) ? 'destroy' : 'delete', `${target}/`)
}

export function dd(call: Call): void {
  for (const operand of call.operands) {
    const path = operand.slice('if='.length).replace(/^~(?=\/)/, call.frame.line.where.home)
    if (operand.startsWith('if=')) act(call, 'read', path)
    else if (operand.startsWith('of=')) act(call, 'write', path)
  }
}
