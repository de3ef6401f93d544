import { act } from '../actions.ts'
import { type Call, emit, obscure, pathOf } from '../call.ts'
import { isPattern } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { touch } from '../touch.ts'
import { arrive } from './copying.ts'

const SUFFIXES: Record<string, string> = { bzip2: '.bz2', xz: '.xz', zstd: '.zst', lz4: '.lz4', brotli: '.br' }

/** A file that is packed or unpacked lives on under another name, so this is a move. */
export function compress(call: Call): void {
  const unpacks = call.name.includes('un') || has(call, '-d --decompress --uncompress')
  for (const source of call.operands.filter((operand) => operand !== '-')) {
    const unpacked = source.replace(/\.t(?:gz|bz2?|xz)$/, '.tar.gz').replace(/\.\w+$/, '')
    const target = unpacks ? unpacked : source + (SUFFIXES[call.name] ?? '.gz')
    if (isPattern(source) || target === source) obscure(call, "renames files in a way that can't be followed")
    arrive(call, source, target, 'move', has(call, '-f --force') ? undefined : 'create')
    touch(call.step, { kind: 'delete', path: pathOf(call, source), movedTo: pathOf(call, target) })
  }
}

export function tar(call: Call): void {
  const operands = [...call.operands]
  const bundle = call.args[0]?.startsWith('-') ? '' : (operands.shift() ?? '')
  const does = (letter: string, long: string): boolean => bundle.includes(letter) || has(call, `-${letter} ${long}`)
  if (/[^cxtruvzjJfapOk]/.test(bundle)) act(call, 'runs')
  const archive = (bundle.includes('f') ? operands.shift() : valuesOf(call, '-f --file').at(-1)) ?? '-'
  const inside = {
    ...call,
    cwd: valuesOf(call, '-C --directory').reduce((cwd, to) => pathOf({ ...call, cwd }, to), call.cwd),
  }
  if (archive.includes(':')) act(call, 'network')
  if (does('c', '--create') || does('r', '--append') || does('u', '--update') || has(call, '--delete -A')) {
    act(call, does('c', '--create --delete') ? 'write' : 'edit', archive)
    for (const member of operands) act(inside, has(call, '--remove-files') ? 'search delete' : 'search', member)
    return
  }
  act(call, 'read', archive)
  if (does('O', '--to-stdout')) notePrintedArchive(call, archive)
  if (!does('x', '--extract --get') || does('O', '--to-stdout')) return
  act(inside, 'unpack')
  const source = archive === '-' ? call.frame.line.steps.at(-2) : undefined
  // A commit's files that land on the work tree replace what is unsaved there.
  if (source?.argv[0] === 'git' && source.words?.[0] === 'archive' && inside.cwd === call.cwd) {
    emit(call, { kind: 'git', action: 'archive', folder: call.cwd, access: 'edits', discards: { what: 'changes' } })
  }
}

/** What the line has just packed may hold credentials, under a name that hides them. */
function notePrintedArchive(call: Call, archive: string): void {
  if (call.frame.line.written.has(pathOf(call, archive))) act(call, 'private')
}

export function unzip(call: Call): void {
  if (has(call, '-p -c')) notePrintedArchive(call, call.operands[0] ?? '')
  if (!has(call, '-l -t -v -p -c -z -Z')) act(call, 'unpack', valuesOf(call, '-d').at(-1))
  if (has(call, '-: -T')) act(call, 'runs')
}
