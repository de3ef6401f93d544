import { act } from '../actions.ts'
import { type Call, quote, raise, runProgram, runShell } from '../call.ts'
import { findProgram } from '../catalogue.ts'
import { DEEP, derivedFrom, isUnknown, LOOSE, UNKNOWN } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName } from '../paths.ts'
import { NODE_PACKAGES } from '../programs/table.ts'
import { nearestFile } from '../tasks/task.ts'

const MAX_ITEMS = 32
/** The families whose names a package runner fetches from its registry. `npx cat` is not cat. */
const REGISTRIES: Record<string, string> = { npm: 'javascript', pypi: 'python' }

/** Runs the command that a wrapper was given. */
export function runWrapped(call: Call): void {
  const { wraps = 0, through = '' } = call.program
  if (through === 'lookup' && !call.operands.some((operand) => operand.startsWith('-'))) return
  const argv = call.operands.slice(wraps)
  if (through.includes('dashes') && call.dashes === undefined) {
    const tools = argv.splice(0, argv.indexOf('--') + 1 || argv.length)
    if (tools.some((tool) => tool !== '--' && !findProgram(tool.replace(/@[\w.]+$/, '')))) raise(call, 'add-package')
  } else if (argv[0] === '--' || argv[0] === '-') argv.shift()
  while (through.includes('assignments') && argv[0]?.includes('=')) act(call, 'variable', argv.shift())

  const remote = through.includes('remote') || call.frame.remote
  if (through.includes('remote')) call.cwd = '/remote'
  const [name] = argv
  if (name === undefined) {
    if (call.name === 'env') raise(call, 'environment')
    else if (through.includes('shell remote') && call.frame.input) runShell(call, call.frame.input, { remote })
    return
  }
  const family = REGISTRIES[through]
  if (family) {
    argv[0] = name.replace(/(?<=.)(?:@|==)(?:latest|[\d.^~x]+)$/, '')
    const isScoped = argv[0].startsWith('@')
    // Asking for a version fetches it, whatever the project has.
    if (findProgram(argv[0])?.family !== family || argv[0] !== name) raise(call, 'add-package')
    else if (through === 'npm' && wouldFetch(call, name)) raise(call, 'add-package')
    if (isScoped && findProgram(argv[0])) argv[0] = baseName(argv[0])
  }
  if (through === 'python' && name.endsWith('.py')) argv.unshift('python')
  call.step.isWrapper = true
  call.output = through.includes('shell')
    ? runShell(call, argv.join(' '), { remote })
    : runProgram(call, argv, { remote })
}

/** Whether npx would fetch a tool that the project doesn't use, or a stranger's package that has the tool's name. */
function wouldFetch(call: Call, tool: string): boolean {
  if (call.frame.origin || !/^(?:np[mx]|bunx?)$/.test(call.name) || has(call, '--no --no-install --offline'))
    return false
  const { root } = call.frame.line
  const manifests = [call.cwd, root]
    .map((folder) => nearestFile({ ...call, cwd: folder }, ['package.json'])?.text)
    .join()
  const source = Object.hasOwn(NODE_PACKAGES, tool) ? NODE_PACKAGES[tool] : undefined
  const isUsed = manifests.includes(tool) || manifests.includes(source ?? tool)
  const listsDependencies = /"(?:devD|d)ependencies"/.test(manifests)
  const mustBeInstalled = source ? listsDependencies || !isUsed : listsDependencies && !isUsed
  return mustBeInstalled && !nearestFile(call, [`node_modules/.bin/${tool}`])
}

/** The items that a program such as xargs takes from its input. */
function itemsOf(call: Call): string[] {
  const { input = UNKNOWN } = call.frame
  const isPlain = !isUnknown(input) && !/["'\\]/.test(input) && !has(call, '-a --arg-file -d --delimiter --colsep')
  const items = isPlain ? input.split(/\s+/).filter(Boolean) : []
  // Taken line by line or all at once, text with spaces is one item.
  const isWhole = has(call, '-0 --null -I -i --replace -J') && !input.includes(DEEP) && / /.test(input)
  if (isWhole && isPlain) return [input.trim(), ...items.slice(0, MAX_ITEMS)]
  return isPlain && items.length <= MAX_ITEMS ? items : [derivedFrom(input)]
}

const takesCodeLast = (argv: readonly string[]): boolean => /(?:^|[ /])\w*sh -\w*c$/.test(argv.join(' '))

export function xargs(call: Call): void {
  const argv = call.operands.length > 0 ? call.operands : ['echo']
  const items = itemsOf(call)
  const placeholder = has(call, '-I -i --replace -J') ? valuesOf(call, '-I -i --replace -J').at(-1) || '{}' : undefined
  if (takesCodeLast(placeholder && argv.at(-1) === placeholder ? argv.slice(0, -1) : placeholder ? [] : argv)) {
    raise(call, 'run-input')
  }
  const commands =
    placeholder && argv.some((arg) => arg.includes(placeholder))
      ? (items.length > 0 ? items : ['']).map((item) => argv.map((arg) => arg.replaceAll(placeholder, () => item)))
      : [[...argv, ...items.map((item) => (isUnknown(item) ? item + LOOSE : item))]]
  // In batches, any item may come first.
  if (!placeholder && items.length > 1 && has(call, '-n -L -l --max-args --max-lines -s')) {
    commands.push(...items.map((item) => [...argv, item]))
  }
  call.step.isWrapper = true
  const outputs = commands.map((command) => runProgram(call, command, { input: undefined, unordered: true }))
  if (outputs.every((output) => output.includes(DEEP))) call.output = outputs.join('')
}

/** GNU parallel joins its command into text for a shell, and quotes each item into it. */
export function parallel(call: Call): void {
  const split = call.operands.findIndex((word) => word.startsWith(':::'))
  const command = split < 0 ? call.operands : call.operands.slice(0, split)
  const listed = split < 0 ? itemsOf(call) : call.operands.slice(split + 1)
  const isOneList = call.operands[split] !== '::::' && !listed.some((word) => word.startsWith(':::'))
  if (takesCodeLast(command.filter((word) => word !== '{}'))) raise(call, 'run-input')
  const template = command.join(' ')
  if (/\{=|["']/.test(template)) act(call, 'runs')
  call.step.isWrapper = true
  for (const item of isOneList && listed.length <= MAX_ITEMS ? listed : [UNKNOWN]) {
    const filled = template.replace(/\{[\d./#%]*\}/g, (slot) => quote(slot === '{}' ? item : UNKNOWN))
    const code = filled === template ? `${template} ${quote(item)}` : filled
    runShell(call, template ? code : item, { input: undefined, unordered: true })
    // Other programs of this name keep the words apart, and so does `--quote`.
    if (command.length > 1 && command.some((word) => word.includes(' '))) {
      runProgram(
        call,
        command.map((word) => word.replaceAll('{}', () => item)),
        { unordered: true },
      )
    }
  }
}
