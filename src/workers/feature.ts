import * as z from 'zod/mini'
import { messageOf } from '../core/text.ts'
import type { Tier } from '../core/tier.ts'
import { defineCall, type Feature, type Runtime } from '../runtime/feature.ts'
import { Knowledge, type ProjectSize } from './knowledge.ts'
import type { OpenProject } from './open-project.ts'
import { Reminders } from './reminders.ts'
import { recentRoots } from './saved.ts'

export interface Workers extends Feature {
  /** From the map, once there is one. */
  projectSize(root: string): ProjectSize | undefined
  /** The highest tier that failed on a prompt like this one. There is none while reflexion is off. */
  routeFailed(root: string, prompt: string): Tier | undefined
}

export function createWorkers(runtime: Runtime): Workers {
  const { conversations, settings, locations } = runtime
  const knowledge = new Knowledge(locations)
  const reminders = new Reminders(runtime, knowledge)
  const projects = new Map<string, OpenProject>()
  const waiting = new Map<string, NodeJS.Timeout>()
  const openRoots = (): Set<string> => new Set(conversations.all().map(({ root }) => root))
  let closed = false

  /** Waits a little, so that the client's own start, or a short headless run, has the machine to itself. */
  function startSoon(root: string): void {
    const { enabled, start_delay_seconds } = settings.for(root).config.workers
    if (!enabled || waiting.has(root)) return
    const begin = (): void => {
      waiting.delete(root)
      start(root).catch((error) => runtime.log(`The workers could not start in ${root}: ${messageOf(error)}`))
    }
    waiting.set(root, setTimeout(begin, start_delay_seconds * 1000))
  }

  async function start(root: string): Promise<void> {
    const { OpenProject } = await import('./open-project.ts')
    if (closed || !openRoots().has(root)) return
    const project = projects.get(root) ?? new OpenProject(runtime, root, () => knowledge.forget())
    projects.set(root, project)
    project.start()
  }

  function stopUnwatched(): void {
    const open = closed ? new Set() : openRoots()
    for (const root of [...projects.keys(), ...waiting.keys()].filter((root) => !open.has(root))) {
      clearTimeout(waiting.get(root))
      waiting.delete(root)
      projects.get(root)?.stop()
      projects.delete(root)
    }
  }

  conversations.onOpen(({ root }) => startSoon(root))
  conversations.onClose(stopUnwatched)
  settings.onChange(() => {
    for (const project of projects.values()) project.configure()
    for (const root of openRoots()) startSoon(root)
  })

  return {
    name: 'workers',
    projectSize: (root) => knowledge.sizeOf(root),
    routeFailed: (root, prompt) => (reminders.isOn(root) ? knowledge.lessonsOf(root).failedTier(prompt) : undefined),
    prepare: (root) => reminders.follow(root),
    calls: {
      /** `gaffer workers run` has saved new output. */
      'worker-ran': defineCall(z.object({ root: z.string(), name: z.string() }), async ({ root, name }) => {
        knowledge.forget()
        const { OpenProject } = await import('./open-project.ts')
        const open = [...projects.values()].filter(({ realRoot }) => realRoot === root)
        for (const project of open.length > 0 ? open : [new OpenProject(runtime, root, () => {})])
          project.followUp(name)
        return {}
      }),
    },
    async status() {
      const { readProjectStatus, summarise } = await import('./status.ts')
      const roots = openRoots().size > 0 ? [...openRoots()] : recentRoots(locations)
      return summarise(roots.map((root) => readProjectStatus(locations, root, settings.for(root).config.workers)))
    },
    close() {
      closed = true
      stopUnwatched()
    },
  }
}
