import * as z from 'zod/mini'
import { MODES } from '../core/events.ts'
import { EVENT_NAMES } from '../core/hook-events.ts'
import type { Judge } from '../core/judge.ts'
import { projectFolder } from '../core/locations.ts'
import { plural } from '../core/text.ts'
import {
  BadRequest,
  defineCall,
  type Feature,
  type FeatureStatus,
  type LiveConversation,
  type Runtime,
} from '../runtime/feature.ts'
import { Announcer } from './announcer.ts'
import type { Project } from './project.ts'

/** How long a project's hooks keep their state after its last window has closed. */
export const LINGER_MS = 10 * 60_000
const SWEEP_MS = 60_000
/** For the handlers of the last SessionEnd, within the time that the daemon takes to leave. */
const CLOSE_GRACE_MS = 500

const folder = z.string().check(z.startsWith('/'))
const listRequest = z.object({ root: folder, cwd: z.optional(folder) })
const testRequest = z.object({
  root: folder,
  event: z.enum(EVENT_NAMES),
  subject: z.string(),
  cwd: folder,
  mode: z.enum(MODES),
  tool: z.optional(z.string()),
  input: z.optional(z.record(z.string(), z.unknown())),
  output: z.optional(z.string()),
  failed: z.optional(z.boolean()),
})

/** Users' hooks and plain-English rules. A project that has neither costs nothing. */
export function createLive(runtime: Runtime, judge: Judge): Feature {
  const projects = new Map<string, Project>()
  const announcer = new Announcer(runtime.conversations)
  let sweeper: NodeJS.Timeout | undefined
  let isClosed = false

  async function open(root: string): Promise<Project | undefined> {
    const { hookFiles, config } = runtime.settings.for(root)
    if (!projects.has(root) && hookFiles.user.length + hookFiles.project.length + config.when.length > 0) {
      const { Project } = await import('./project.ts')
      if (!projects.has(root) && !isClosed) projects.set(root, new Project(runtime, judge, root))
      sweeper ??= setInterval(sweep, SWEEP_MS).unref()
    }
    const project = projects.get(root)
    if (project) project.usedAt = performance.now()
    await project?.follow()
    return project
  }

  function sweep(): void {
    for (const [root, project] of projects) {
      if (project.windows.length > 0) project.usedAt = performance.now()
      if (performance.now() - project.usedAt < LINGER_MS) continue
      projects.delete(root)
      void project.close(CLOSE_GRACE_MS)
    }
  }

  /** A pull that changes `.gaffer` ends the trust, and nobody should go on counting on its hooks. */
  function announce(window: LiveConversation): void {
    const hooks = `${projectFolder(window.root)}/hooks `
    const untrusted = runtime.settings.for(window.root).ignored.find((line) => line.startsWith(hooks))
    if (untrusted) announcer.tellOnce(window, `${untrusted}.`)
    projects.get(window.root)?.announce()
  }

  runtime.conversations.onOpen(announce)
  runtime.settings.onChange(() => {
    // Hooks whose trust was taken back must end, though no window is there to ask.
    for (const project of projects.values()) void project.follow()
    for (const window of runtime.conversations.all()) announce(window)
  })

  return {
    name: 'hooks',
    prepare: async (root) => void (await open(root)),
    status: () => statusOf([...projects.values()]),
    busy: () => [...projects.values()].some(({ hooks }) => hooks?.isIdle === false),
    calls: {
      'hooks.list': defineCall(listRequest, async ({ root: nearest, cwd }) => {
        // A window that was opened in a subfolder has that folder as its project.
        const root = cwd && projects.has(cwd) ? cwd : nearest
        const [project, { listingOf }] = await Promise.all([open(root), import('./listing.ts')])
        return listingOf(project, root, runtime.settings.for(root))
      }),
      'hooks.test': defineCall(testRequest, async ({ root, ...sketch }) => {
        const [project, { rehearse }] = await Promise.all([open(root), import('./rehearsal.ts')])
        if (project?.plan) return rehearse(runtime, judge, project.plan, sketch)
        throw new BadRequest(
          ['There is no hook or rule to test here.', ...runtime.settings.for(root).ignored].join(' '),
        )
      }),
    },
    async close() {
      isClosed = true
      clearInterval(sweeper)
      const closing = [...projects.values()].map((project) => project.close(CLOSE_GRACE_MS))
      projects.clear()
      await Promise.all(closing)
    },
  }
}

function statusOf(projects: Project[]): FeatureStatus {
  const files = new Set(projects.flatMap(({ hooks }) => hooks?.files.map(({ path }) => path) ?? []))
  const rules = new Set(projects.flatMap(({ rules }) => rules?.list().map(({ rule }) => JSON.stringify(rule)) ?? []))
  const lasting = projects.flatMap((project) => project.lastingTroubles())
  const atWork = `${plural(files.size, 'hook file')} and ${plural(rules.size, 'rule')} in ${plural(projects.length, 'project')}`
  return {
    summary: files.size + rules.size > 0 ? atWork : 'none loaded',
    files: [...files],
    problems: [...new Map(lasting.map(({ problem, fix }) => [problem, { problem, fix }])).values()],
  }
}
