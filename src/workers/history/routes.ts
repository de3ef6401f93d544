import { oneLine } from '../../core/text.ts'
import { DAY } from '../../core/units.ts'
import { type Route, Routes } from '../../store/routes.ts'
import { realFolder } from '../../system/files.ts'
import type { Job } from '../jobs/job.ts'
import { type FailedRoute, keywordsOf } from '../lessons.ts'

const MAX_ROUTES = 10_000
/** A tier that is avoided can't prove itself, so its failure lapses. */
const REMEMBERED_MS = 30 * DAY
const PROMPT_WIDTH = 100

/** The project's recent routed turns, newest first. */
export function pastRoutes({ root, locations }: Job): Route[] {
  const routes = new Routes(locations.state)
  try {
    return routes
      .recent(MAX_ROUTES)
      .filter((route) => Date.now() - route.at < REMEMBERED_MS && realFolder(route.root) === root)
  } finally {
    routes.close()
  }
}

/** A turn that failed on the user's own model was no mistake of the router's. */
export function failedRoutes(routes: Route[]): FailedRoute[] {
  const notes = routes
    .filter(({ outcome, tier, own }) => outcome === 'failed' && tier !== own)
    .map(({ prompt, tier }): FailedRoute => {
      const summary = `A turn that was routed to ${tier} failed: "${oneLine(prompt, PROMPT_WIDTH)}"`
      return { kind: 'failed-route', summary, data: { keywords: keywordsOf(prompt), tier } }
    })
  return [...new Map(notes.map((note) => [note.summary, note])).values()]
}
