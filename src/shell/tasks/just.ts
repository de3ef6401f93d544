import { act } from '../actions.ts'
import type { Call } from '../call.ts'
import { UNKNOWN } from '../marks.ts'
import { nearestFile, runTask } from './task.ts'

interface JustRecipe {
  parameters: string[]
  needs: string[]
  lines: string[]
}

const HEADER = /^@?([\w-]+)((?:\s[^:]*)?):(?!=)(.*)$/
const ASSIGNMENT = /^(?:export\s+|alias\s+)?([\w-]+)\s*:=\s*(.*)$/

export function runJust(call: Call): void {
  const file = nearestFile(call, ['justfile', 'Justfile', '.justfile'])
  const recipes = new Map<string, JustRecipe>()
  const variables = new Map<string, string>()
  const eager: string[] = []
  let current: JustRecipe | undefined
  for (const line of file?.text.replace(/\\\r?\n[ \t]*/g, ' ').split(/\r?\n/) ?? []) {
    const [, variable, value = ''] = ASSIGNMENT.exec(line) ?? []
    const [, name, parameters = '', needs = ''] = HEADER.exec(line) ?? []
    if (/^\s/.test(line)) current?.lines.push(line.trim())
    else if (variable && line.startsWith('alias')) {
      recipes.set(variable, { parameters: [], needs: [value.trim()], lines: [] })
    } else if (variable) {
      variables.set(variable, /^(["'])([^"'\\]*)\1\s*$/.exec(value)?.[2] ?? UNKNOWN)
      eager.push(...[...value.matchAll(/`([^`]+)`/g)].map(([, command = '']) => command))
    } else if (name) {
      current = {
        parameters: parameters.match(/(?<=\s[+*$]*)[\w-]+/g) ?? [],
        needs: needs.replace(/#.*/, '').match(/[\w-]+/g) ?? [],
        lines: [],
      }
      recipes.set(name, current)
    } else if (/^(?:import|mod|set (?:shell|working-directory))\b|^\[(?:script|working-directory|no-cd)/.test(line)) {
      eager.push(UNKNOWN)
    }
  }

  for (const [name, value] of variables) call.frame.line.assigned.add(`${name}=${value}`)

  const commandsOf = (name: string, args: readonly string[], seen: Set<string>): string[] => {
    const recipe = recipes.get(name)
    if (!recipe || seen.has(name)) return []
    seen.add(name)
    const valueFor = (key: string): string => {
      const at = recipe.parameters.indexOf(key)
      if (at < 0) return variables.get(key) ?? UNKNOWN
      return (at === recipe.parameters.length - 1 ? args.slice(at).join(' ') : args[at]) || UNKNOWN
    }
    const lines = recipe.lines.map((line) =>
      line.replace(/^[@-]+/, '').replace(/\{\{([^{}]*)\}\}/g, (_, key: string) => valueFor(key.trim())),
    )
    const [shebang = ''] = lines
    const own = shebang.startsWith('#!') ? [/sh\b/.test(shebang) ? lines.join('\n') : UNKNOWN] : lines
    return [...recipe.needs.flatMap((need) => commandsOf(need, [], seen)), ...own]
  }

  const words = call.operands.length > 0 ? [...call.operands] : [[...recipes.keys()][0] ?? 'default']
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const recipe = recipes.get(name)
    const args = recipe?.parameters.length === 0 ? [] : words.splice(0)
    // Arguments are pasted into the recipe's commands.
    for (const arg of args) act(call, /[;&|`$<>]/.test(arg) ? 'runs' : 'handed', arg)
    if (name.includes('=')) act(call, 'runs')
    runTask(
      call,
      name,
      file && recipe && { folder: file.folder, commands: [...eager, ...commandsOf(name, args, new Set())] },
    )
  }
}
