import { type Call, emit, obscure, pathOf, raise, runProgram, runShell, titleOf } from './call.ts'
import { isConcern } from './concerns.ts'
import type { GitEffect, ReadEffect, TaskKind, WriteEffect } from './effects.ts'
import { DEEP, DOWNLOADED, isUnknown, markGlob, ONE, STAR, UNKNOWN } from './marks.ts'
import { has } from './options.ts'
import { withoutSlash } from './paths.ts'
import { judgeQuery } from './specials/sql.ts'
import { touch } from './touch.ts'
import { assign } from './variables.ts'

/** `value` is an operand or an option's value. For a program's own `does` it is `.`. */
type Action = (call: Call, value: string) => void

/** A word that leaves the folder, or whose name hints at a secret or a hidden file. */
const NOTABLE = /^\/|(?:^|\/)\.\.(?:\/|$)|(?:^|[/:])\.[A-Za-z]|key|secret|credential|\.pem|\.p12|id_|tfstate/i

const HARMLESS_GIT_SETTING =
  /^(?:(?:color|advice|user|log|status|column|i18n|grep|blame)\.|core\.(?:quotepath|autocrlf|abbrev|filemode|whitespace)=|(?:core\.pager|pager\.\w+)=(?:cat|false)?$|(?:core|sequence)\.editor=(?:true|:)$|diff\.(?:renames|noprefix|algorithm|context)=|(?:commit|tag)\.gpgsign=|init\.defaultbranch=|merge\.conflictstyle=)/i

/** An option or a setting that has a build send its result somewhere. */
const ALSO_PUBLISHES =
  /^--(?:publish|push|deploy|upload)(?:=(?!never|false).*)?$|(?:^|\.)(?:publish|push|deploy)=(?:true|1|yes)$/i

const DATA_FILE = /\/|\.(?:ya?ml|json|toml|xml|properties)$/
const PIPELINE_STEPS = 5

const isNotable = (word: string): boolean => NOTABLE.test(word) && !/\s|:\/\//.test(word)

const reads =
  (how?: ReadEffect['how']): Action =>
  (call, value) => {
    if (value !== '-' && value !== '') touch(call.step, { kind: 'read', path: pathOf(call, value), how })
  }

const writes =
  (how?: WriteEffect['how']): Action =>
  (call, value) => {
    if (value !== '-' && value !== '') touch(call.step, { kind: 'write', path: pathOf(call, value), how })
  }

const task =
  (kind: TaskKind, heavy = true): Action =>
  (call) => {
    emit(call, { kind: 'task', task: kind, folder: call.cwd, heavy })
    if (call.args.some((arg) => ALSO_PUBLISHES.test(arg))) raise(call, 'publish')
  }

const git =
  (access: GitEffect['access']): Action =>
  (call) => {
    const action = access === 'reads' ? call.words.join(' ') : (call.words[0] ?? '')
    emit(call, { kind: 'git', action, folder: call.cwd, access })
  }

/** Notes when what is sent to the network may be the environment, which the line has just printed. */
export function noteLeak(call: Call): void {
  const { input, line } = call.frame
  if (input === undefined && !call.args.some(isUnknown)) return
  const recent = line.recentEffects(PIPELINE_STEPS)
  if (recent.some((effect) => effect.kind === 'concern' && effect.concern === 'environment')) raise(call, 'leak')
}

/** The host of a URL or of `user@host:port`. Anything odd gives no host, which is never taken for this machine. */
export function hostOf(address: string): string | undefined {
  return /^(?:[a-z][\w+]*:\/\/)?(?:[\w.:%-]*@)?([\w.-]+|\[[\da-f:]+\])(?::[\d\ufdd4]*)?(?:[/?#]|$)/i.exec(address)?.[1]
}

/** The vocabulary of the program families, besides the concerns. docs/programs.md explains each word. */
export const ACTIONS: Record<string, Action> = {
  look: () => {},
  text: () => {},
  code: (call) => call.program.special !== 'interpreter' && obscure(call, 'is given code along with another job'),
  preload: (call, value) => act(call, call.program.does === 'test' ? 'handed' : 'handed unknown', value),
  // These only label a value for a special to find.
  module: () => {},
  task: () => {},
  read: reads(),
  list: reads('names'),
  measure: (call, value) =>
    touch(call.step, { kind: 'read', path: pathOf(call, value), how: 'names', stopsAtLinks: true }),
  search: reads('tree'),
  'maybe-read': (call, value) => isNotable(value) && reads()(call, value.replace(/^(?!\/)[^:]*:/, '')),
  handed: (call, value) => (isNotable(value) || isUnknown(value.charAt(0))) && reads('handed')(call, value),
  'data-file': (call, value) => {
    const isAlone = call.operands.length === 1 && call.frame.input === undefined
    if ((isAlone || DATA_FILE.test(value)) && !/[\s(|]/.test(value)) reads()(call, value)
  },
  named: (call, glob) => {
    if (isNotable(glob) && !/^!|\//.test(glob)) reads()(call, `${DEEP}/${markGlob(glob)}`)
  },
  mode: (call, value) => !/^(?:[0-7]+|[ugoa]*[-+=][-+=,rwxXstugoa]*)$/.test(value) && writes('attributes')(call, value),
  version: (call, value) => value.includes('/') && reads('handed')(call, value),
  requirement: (call, value) =>
    !/^\.(?:\/|\/?\[[\w, -]*\])?$/.test(value.replaceAll(ONE, '[]')) && raise(call, 'add-package'),
  requirements: (call, value) => (/^\/|:\/\/|\.\.|^-$/.test(value) ? raise(call, 'add-package') : reads()(call, value)),
  socket: (call, value) => act(call, 'handed change', value),
  // An output folder that is emptied first, through a link too.
  clears: (call, value) => value !== '' && act(call, 'delete', `${withoutSlash(value)}/`),
  'test-file': (call, value) =>
    act(
      call,
      /\.\w+$/.test(value) && !/test|spec|\.(?:md|rst|txt|t|bats)$/.test(value) ? 'handed unknown' : 'handed',
      value,
    ),
  'maybe-output': (call, value) =>
    value.includes(':') && writes('output')(call, value.slice(value.indexOf(':') + 1).replace('skip-covered', '')),
  'glob-delete': (call, value) =>
    act(
      call,
      'delete',
      markGlob(value)
        .replaceAll(`${STAR}${STAR}/`, `${DEEP}/`)
        .replace(/\{.*\}/, STAR),
    ),
  'npm-script': (call, value) => runProgram(call, ['npm', 'run', value]),
  'remote-shell': (call, value) => runShell({ ...call, cwd: '/remote' }, value, { remote: true }),
  write: writes(),
  edit: writes('edit'),
  create: writes('create'),
  attributes: writes('attributes'),
  output: writes('output'),
  tidy: writes('format'),
  unpack: writes('unpack'),
  delete: (call, value) =>
    value !== '' && touch(call.step, { kind: 'delete', path: pathOf(call, value), recursive: call.program.recursive }),
  chdir: (call, value) => {
    call.cwd = withoutSlash(pathOf(call, value))
  },
  elsewhere: (call) => {
    call.cwd = UNKNOWN
  },
  build: task('build'),
  test: task('test'),
  typecheck: task('lint'),
  lint: task('lint', false),
  format: task('format', false),
  install: task('install'),
  serve: task('serve'),
  'git-read': git('reads'),
  'git-record': git('records'),
  'git-edit': git('edits'),
  'git-stash': (call) => emit(call, { kind: 'git', action: 'stash', folder: call.cwd, access: 'edits' }),
  query: (call) => emit(call, { kind: 'service', action: titleOf(call) }),
  network: (call) => {
    emit(call, { kind: 'network', sends: true })
    noteLeak(call)
    call.output = DOWNLOADED
  },
  host: (call, value) => !value.startsWith('/') && emit(call, { kind: 'network', host: hostOf(value) }),
  'maybe-url': (call, value) => {
    if (/:[/:]|@[\w.-]+:|^[\w-]+\.[\w.-]+:|\bhost=/.test(value) || isUnknown(value)) {
      emit(call, { kind: 'network', host: hostOf(value) })
    }
  },
  sql: judgeQuery,
  'reverse-patch': (call) => {
    // A patch in a file can be applied again. One that is piped in is gone.
    const isSaved = call.step.effects.some(({ kind }) => kind === 'read') || call.frame.input === undefined
    if (has(call, '--check --dry-run') && !has(call, '--apply')) return
    if (isSaved && !call.args.some((arg) => arg.startsWith('/dev/fd/'))) return
    emit(call, { kind: 'git', action: 'restore', folder: call.cwd, access: 'edits', discards: { what: 'changes' } })
  },
  'git-setting': (call, value) => {
    if (/^core\.hookspath=/i.test(value)) raise(call, 'skip-hooks')
    else if (/^alias\.[^=]*=[^!]/i.test(value)) act(call, 'runs', value.replace(/^[^=]*=/, 'git '))
    else if (!HARMLESS_GIT_SETTING.test(value)) act(call, 'runs', value.replace(/^[^=]*=!?/, ''))
  },
  'php-setting': (call, value) =>
    !/^(?:memory_limit|max_execution_time|xdebug\.mode|error_reporting|display_errors)=/.test(value) &&
    act(call, 'runs'),
  shell: (call, value) => runShell(call, value, { input: UNKNOWN }),
  variable: (call, value) => {
    const [name = '', ...rest] = value.split('=')
    if (isUnknown(name)) obscure(call, 'sets a variable whose name is not known')
    call.scope = assign(name, rest.join('='), call.scope, call.frame)
  },
  runs: (call, value) => {
    obscure(call, `gives ${titleOf(call)} an option that changes what it runs`)
    if (value.includes(' ')) runShell(call, value.replace(/^exec=/, ''), { input: UNKNOWN })
  },
  unknown: (call) => emit(call, { kind: 'run', program: titleOf(call) }),
}

/** Applies each of a list of actions. */
export function act(call: Call, actions: string, value = '.'): void {
  for (const name of actions.split(' ')) {
    if (isConcern(name)) raise(call, name)
    else (ACTIONS[name] ?? ACTIONS.unknown)?.(call, value)
  }
}
