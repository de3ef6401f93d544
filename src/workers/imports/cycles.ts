/** Each file, and the files that it imports. */
export type Graph = ReadonlyMap<string, readonly string[]>

export interface Cycle {
  /** A shortest way round from the group's first file, without that file again at the end. */
  path: string[]
  /** How many files all reach each other. */
  size: number
}

/** One cycle for each group of files that reach each other. It takes linear time, and no recursion. */
export function findCycles(graph: Graph): Cycle[] {
  return stronglyConnected(graph).flatMap((group) => {
    const path = shortestRound(graph, new Set(group.sort()))
    return path ? [{ path, size: group.length }] : []
  })
}

/** Kosaraju's algorithm: in reverse order of finishing, whatever reaches a node and is not yet taken is its group. */
function stronglyConnected(graph: Graph): string[][] {
  const importers = new Map<string, string[]>([...graph.keys()].map((file) => [file, []]))
  for (const [file, targets] of graph) for (const target of targets) importers.get(target)?.push(file)
  const [visited, taken] = [new Set<string>(), new Set<string>()]
  const finished = [...graph.keys()].flatMap((file) => postOrder(graph, file, visited))
  return finished.reverse().flatMap((file) => (taken.has(file) ? [] : [postOrder(importers, file, taken)]))
}

function postOrder(graph: Graph, start: string, seen: Set<string>): string[] {
  const order: string[] = []
  const stack = seen.has(start) ? [] : [{ file: start, next: 0 }]
  seen.add(start)
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const target = graph.get(top.file)?.[top.next++]
    if (target === undefined) {
      order.push(top.file)
      stack.pop()
    } else if (!seen.has(target)) {
      seen.add(target)
      stack.push({ file: target, next: 0 })
    }
  }
  return order
}

function shortestRound(graph: Graph, group: ReadonlySet<string>): string[] | undefined {
  const [start = ''] = group
  const cameFrom = new Map<string, string | undefined>([[start, undefined]])
  for (const file of cameFrom.keys()) {
    const targets = graph.get(file) ?? []
    if (targets.includes(start)) {
      const path: string[] = []
      for (let step: string | undefined = file; step !== undefined; step = cameFrom.get(step)) path.push(step)
      return path.reverse()
    }
    for (const target of targets) if (group.has(target) && !cameFrom.has(target)) cameFrom.set(target, file)
  }
  return undefined
}
