import type { Facts, MaybePromise } from '../guard/facts.ts'
import { Recent } from './recent.ts'

/** Roughly, in bytes, for each kind of fact. */
const BUDGET = 2 * 1024 * 1024
const ENTRY_BYTES = 150

/** Facts that are looked up once: a replay takes the disk to stand still while it runs. */
export function rememberFacts({ stat, list, read, git }: Facts): Facts {
  return { stat: remembered(stat), list: remembered(list), read: remembered(read), git: remembered(git) }
}

function remembered<A extends unknown[], R>(lookUp: (...args: A) => MaybePromise<R>): (...args: A) => MaybePromise<R> {
  const known = new Recent<{ fact: R }>(BUDGET, (key, entry) => ENTRY_BYTES + key.length + JSON.stringify(entry).length)
  const learn = async (key: string, args: A): Promise<R> => {
    const fact = await lookUp(...args)
    known.set(key, { fact })
    return fact
  }
  return (...args) => {
    const key = JSON.stringify(args)
    const entry = known.get(key)
    return entry ? entry.fact : learn(key, args)
  }
}
