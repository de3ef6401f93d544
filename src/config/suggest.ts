import { stringify } from 'smol-toml'
import type { Rule } from '../guard/rule.ts'
import { commandsOf, findProgram, toProgram } from '../shell/catalogue.ts'

export type SuggestedRule = Pick<Rule, 'args'> & { verdict: 'allow'; program: string }

/** What these do depends on the script they are given, so only a rule that names the script means anything. */
const INTERPRETER =
  /^(?:(?:ba|z|da|k|c|tc|fi)?sh|node(?:js)?|deno|bun|tsx|ts-node|jiti|python|pypy|py|ruby|perl|php|lua(?:jit)?|java|groovy|scala|julia|elixir|swift|tclsh|Rscript|R|pwsh|powershell|osascript|source|\.)[\d.]*$/

/** These run, or send somewhere, whatever their arguments say. */
const WRAPPERS = new Set(
  `env sudo doas su xargs parallel find eval exec command builtin time timeout nice ionice nohup setsid stdbuf watch
   flock chroot nsenter unshare strace ltrace gdb lldb valgrind perf hyperfine entr script expect busybox tmux screen
   ssh scp rsync nc socat curl wget awk gawk sed npx pnpx bunx uvx pipx dotenv cross-env concurrently nodemon xvfb-run
   open xdg-open psql mysql sqlite3 mongosh redis-cli`.split(/\s+/),
)

/** A subcommand whose meaning lies in the words after it. */
const OPEN_ENDED = /^(?:run|run-script|exec|eval|x|dlx|shell|sh|call|api|tool|compose|do)$/

/** A name that says the command changes something for good, which is for a person to decide each time. */
const WEIGHTY =
  /(?:^|[^a-z])(?:rm|del|delete|remove|destroy|drop|purge|prune|wipe|nuke|reset|truncate|kill|uninstall|install|deploy|publish|release|push|upload|send|apply|migrate|rollback|restore|prod|production|login|secrets?|tokens?)(?:$|[^a-z])/i

const SUBCOMMAND = /^[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*$/
const MAX_SUBCOMMANDS = 2
const MAX_WORD_CHARS = 80
/** No pattern, no expansion, and no path that leaves the project. */
const PLAIN_WORD = /^(?!\/|.*\.\.)[\p{L}\p{N}_./:@+-]+$/u

const nameOf = (program: string): string => program.slice(program.lastIndexOf('/') + 1)

/** The first words of a command, which say what it does and not to what: `npm run docs`, `python3 tools/gen.py`. */
export function stemOf([program = '', ...args]: readonly string[]): string[] {
  const fits = (word: string): boolean => word.length <= MAX_WORD_CHARS
  if (INTERPRETER.test(nameOf(program))) {
    const [first = ''] = args
    if (first === '-m') return [program, ...args.slice(0, 2)].filter(fits)
    if (!SUBCOMMAND.test(first)) return first && fits(first) ? [program, first] : [program]
  }
  const words = args.slice(0, MAX_SUBCOMMANDS)
  const end = words.findIndex((word) => !fits(word) || !SUBCOMMAND.test(word))
  return [program.slice(0, MAX_WORD_CHARS), ...(end < 0 ? words : words.slice(0, end))]
}

/** A rule that allows commands with this one's stem, unless that would allow more than a person could foresee. */
export function ruleFor(argv: readonly string[]): SuggestedRule | undefined {
  const stem = stemOf(argv)
  const [program = '', ...args] = stem
  const last = args.at(-1)
  if (stem.some((word) => !PLAIN_WORD.test(word) || WEIGHTY.test(word))) return undefined
  if (WRAPPERS.has(nameOf(program)) || OPEN_ENDED.test(last ?? '')) return undefined
  if (INTERPRETER.test(nameOf(program)) && (last === undefined || last.startsWith('-'))) return undefined
  if (coversKnownCommands(nameOf(program), args)) return undefined
  return args.length > 0 ? { verdict: 'allow', program, args } : { verdict: 'allow', program }
}

/** A rule for `git` or `gh pr` would lift all that is reserved beneath it, a push or a merge among them. */
function coversKnownCommands(name: string, args: readonly string[]): boolean {
  let program = findProgram(name)?.program
  if (program && (args.length === 0 || program.wraps !== undefined)) return true
  for (const word of args) {
    if (program?.verbs) return true
    const next = program?.commands && (commandsOf(program.commands).get(word) ?? program.otherwise)
    program = next === undefined ? undefined : toProgram(next)
  }
  return program?.commands !== undefined || program?.verbs !== undefined
}

/** The rule as it is written in `config.toml`. */
export function ruleToml(rule: SuggestedRule): string {
  return stringify({ rules: [rule] }).trimEnd()
}
