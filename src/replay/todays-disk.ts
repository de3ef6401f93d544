import type { Facts, MaybePromise } from '../guard/facts.ts'
import { Recent } from './recent.ts'

/** Roughly, in bytes, for each kind of fact. */
const BUDGET = 2 * 1024 * 1024
const ENTRY_BYTES = 150
/** The guard reads a longer status through more slowly than git makes a short one. */
const MAX_WHOLE_STATUS_CHARS = 200_000

/** Facts that are looked up once: a replay takes the disk to stand still while it runs. */
export function rememberFacts({ stat, list, read, git }: Facts): Facts {
  return {
    stat: remembered(stat),
    list: remembered(list),
    read: remembered(read),
    git: withWholeStatus(remembered(git)),
  }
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

/** One status of a whole repository serves for all of its paths, since the guard picks out those it asked about. */
function withWholeStatus(git: Facts['git']): Facts['git'] {
  const tooLarge = new Set<string>()
  return async (cwd, args, env) => {
    const pathsFrom = args.indexOf('--') + 1
    if (!args.slice(0, pathsFrom).includes('status') || tooLarge.has(cwd)) return git(cwd, args, env)
    const whole = await git(cwd, args.slice(0, pathsFrom), env)
    if (whole && whole.stdout.length <= MAX_WHOLE_STATUS_CHARS) return whole
    tooLarge.add(cwd)
    return git(cwd, args, env)
  }
}
