import { act } from '../actions.ts'
import { type Call, emit, pathOf, raise } from '../call.ts'
import type { Discard } from '../effects.ts'
import { isUnknown } from '../marks.ts'
import { has, valuesOf } from '../options.ts'

/** Settings whose value git runs, or that lead it to more settings. */
const RUNNABLE_SETTING =
  /^(?:alias|filter|include(?:if)?|url)\.|\.(?:hookspath|fsmonitor|\w*command|cmd|helper|pager|editor|external|textconv|driver|program|askpass|templatedir)$/i

function discard(call: Call, discards: Discard): void {
  emit(call, { kind: 'git', action: call.words[0] ?? '', folder: call.cwd, access: 'edits', discards })
}

/** The paths that pathspecs name, or nothing for the whole work tree when they are more than plain paths. */
function pathsOf(call: Call, pathspecs: readonly string[]): string[] | undefined {
  const isPlain = !has(call, '--pathspec-from-file') && !pathspecs.some((spec) => /^:|[*?[\\\ufdd0-\ufdd8]/.test(spec))
  return isPlain && pathspecs.length > 0 ? pathspecs.map((spec) => pathOf(call, spec)) : undefined
}

/** Files that come from another commit are edits, even where nothing is lost. */
function overwrite(call: Call, what: 'changes' | 'unstaged', pathspecs: readonly string[]): void {
  discard(call, { what, paths: pathsOf(call, pathspecs) })
}

function replaceBranches(call: Call, names: readonly string[]): void {
  for (const name of names) discard(call, { what: 'commits', branch: name, mayBeNew: true })
}

export function checkout(call: Call): void {
  const { operands, dashes } = call
  const [first = '.'] = operands
  const createsBranch = has(call, '-b -B --orphan')
  replaceBranches(call, valuesOf(call, '-B'))
  if (has(call, '-p --patch')) raise(call, 'interactive')
  if (dashes !== undefined && dashes < operands.length) {
    overwrite(call, dashes === 0 ? 'unstaged' : 'changes', operands.slice(dashes))
  } else if (has(call, '-f --force --pathspec-from-file')) discard(call, { what: 'changes' })
  else if (createsBranch) act(call, operands.length === 0 ? 'git-record' : 'git-edit')
  else if (operands.length > 1) {
    discard(call, { what: 'changes', paths: pathsOf(call, [first]), mayBeBranch: true })
    overwrite(call, 'changes', operands.slice(1))
  } else if (operands.length === 0 || dashes !== undefined || isUnknown(first)) act(call, 'git-edit')
  else discard(call, { what: 'unstaged', paths: pathsOf(call, operands), mayBeBranch: true })
}

export function switchBranch(call: Call): void {
  replaceBranches(call, valuesOf(call, '-C --force-create'))
  if (has(call, '-f --force --discard-changes')) discard(call, { what: 'changes' })
  else act(call, has(call, '-c --create') && call.operands.length === 0 ? 'git-record' : 'git-edit')
}

export function restore(call: Call): void {
  const isStaged = has(call, '-S --staged')
  if (isStaged && !has(call, '-W --worktree')) act(call, 'git-record')
  else overwrite(call, isStaged || has(call, '-s --source') ? 'changes' : 'unstaged', call.operands)
}

export function reset(call: Call): void {
  const [target = 'HEAD'] = call.operands
  if (has(call, '--hard --merge')) discard(call, { what: 'changes' })
  else act(call, has(call, '--keep') ? 'git-edit' : 'git-record')
  if (target !== 'HEAD' && has(call, '--hard --merge --keep')) discard(call, { what: 'commits', keeping: target })
}

export function clean(call: Call): void {
  const paths = pathsOf(call, call.operands.length > 0 ? call.operands : ['.'])
  if (has(call, '-n --dry-run')) act(call, 'git-read')
  else {
    if (!has(call, '-X')) discard(call, { what: 'untracked', paths })
    if (has(call, '-x -X')) discard(call, { what: 'ignored', paths })
  }
}

export function remove(call: Call): void {
  if (has(call, '-n --dry-run')) act(call, 'git-read')
  else if (has(call, '--cached')) act(call, 'git-record')
  else {
    // Without force, git refuses to remove what isn't committed.
    if (has(call, '-f --force')) overwrite(call, 'changes', call.operands)
    else act(call, 'git-edit')
    for (const operand of call.operands) act(call, 'edit', operand)
  }
}

/** A forced refspec replaces a local branch, as in `git fetch origin +main:feature`. */
export function fetch(call: Call): void {
  const forced = call.operands.filter((operand) => operand.startsWith('+') || has(call, '-f --force'))
  replaceBranches(
    call,
    forced.flatMap((refspec) => /:(?:refs\/heads\/)?(?!refs\/|\/)(.+)/.exec(refspec)?.[1] ?? []),
  )
}

/** With its `.gitignore` gone or replaced, git would take in what was ignored for being secret. */
export function add(call: Call): void {
  if (call.frame.line.hasDroppedIgnores && call.operands.join() !== '.gitignore') raise(call, 'private')
}

export function dropStash(call: Call): void {
  discard(call, { what: 'stash' })
}

const LISTING = '-l --list --contains --no-contains --merged --no-merged --points-at'

export function branch(call: Call): void {
  const isForced = has(call, '-f --force')
  if (has(call, '-D') || (has(call, '-d --delete') && isForced)) {
    for (const name of call.operands) discard(call, { what: 'commits', branch: name })
  } else if (isForced || has(call, '-M -C')) {
    act(call, 'git-record history')
    replaceBranches(call, has(call, '-M -C -m -c') ? call.operands.slice(1) : call.operands.slice(0, 1))
  } else if (has(call, '--edit-description')) raise(call, 'interactive')
  else {
    const changes = has(call, '-d --delete -m --move -c --copy -u --set-upstream-to --unset-upstream')
    act(call, changes || (call.operands.length > 0 && !has(call, LISTING)) ? 'git-record' : 'git-read')
  }
}

export function tag(call: Call): void {
  if (has(call, '-d --delete -f --force')) act(call, 'git-record history')
  else act(call, call.operands.length > 0 && !has(call, `${LISTING} -n -v --verify`) ? 'git-record' : 'git-read')
}

export function config(call: Call): void {
  const [verb = '', ...rest] = call.operands
  const hasVerb = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/.test(verb)
  const key = (hasVerb ? rest[0] : verb) ?? ''
  const changes = has(call, '--add --unset --unset-all --replace-all --rename-section --remove-section -e --edit')
  const looks = hasVerb
    ? verb === 'get' || verb === 'list'
    : rest.length === 0 || has(call, '--get --get-all --get-regexp --get-urlmatch')
  const isLook = looks && !changes
  for (const file of valuesOf(call, '-f --file')) act(call, isLook ? 'read' : 'edit', file)
  if (!isLook) raise(call, RUNNABLE_SETTING.test(key) ? 'git-hooks' : 'git-config')
  else if (/token|password|extraheader/i.test(key)) act(call, 'secret')
  else act(call, has(call, '--get-regexp') && /http|cred/.test(key) ? 'private' : 'git-read')
}
