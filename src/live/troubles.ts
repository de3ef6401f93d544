import type { Judge } from '../core/judge.ts'
import { maskSecrets } from '../secrets/mask.ts'
import type { FileState, ProjectHooks } from './project-hooks.ts'
import type { EnglishRules } from './rules.ts'

export interface Trouble {
  /** A window is told of each key once. */
  key: string
  problem: string
  fix: string
  /** False for a single failure, which the next event may not repeat. */
  lasts: boolean
}

const SEE_LIST = '`gaffer hooks list` has more.'

export function troublesOf({ hooks, rules }: { hooks?: ProjectHooks; rules?: EnglishRules }, judge: Judge): Trouble[] {
  const troubles = hooks?.files.flatMap((file) => troubleOf(file) ?? []) ?? []
  const why = judge.ready ? rules?.trouble : 'nobody is logged in'
  if (rules && why) {
    troubles.push({
      key: 'rules',
      problem: `Your [[when]] rules can't be judged, because ${why}. Gaffer approves nothing that they might stop.`,
      fix: judge.ready ? 'They are tried again at the next event.' : 'Run `gaffer login`.',
      lasts: !judge.ready,
    })
  }
  return troubles.map((trouble) => ({ ...trouble, problem: maskSecrets(trouble.problem) }))
}

function troubleOf({ name, path, state, failure, lastError }: FileState): Trouble | undefined {
  const key = `${name} ${state}`
  const fix = `Put ${path} right and save it${name.startsWith('.gaffer') ? ', then run `gaffer trust`' : ''}.`
  if (state === 'failed to load') {
    return {
      key,
      problem: `${name} failed to load, so Gaffer approves no call by itself: ${failure}.`,
      fix,
      lasts: true,
    }
  }
  if (state === 'cut off') {
    return {
      key,
      problem: `${name} is cut off, so Gaffer approves nothing that it guards: ${failure}.`,
      fix,
      lasts: true,
    }
  }
  return lastError ? { key, problem: `${name} failed: ${lastError}.`, fix: SEE_LIST, lasts: false } : undefined
}
