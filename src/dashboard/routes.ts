import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Context, Hono } from 'hono'
import { HTTPException } from 'hono/http-exception'
import { getMimeType } from 'hono/utils/mime'
import * as z from 'zod/mini'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { VERDICTS } from '../core/verdict.ts'
import { askDaemon } from '../daemon/client.ts'
import type { DaemonStatus } from '../daemon/status.ts'
import { maskDeep } from '../secrets/mask.ts'
import { withJournal } from '../store/journal-reader.ts'
import { packageRoot } from '../system/installation.ts'
import { activityOf } from './activity.ts'
import { MAX_SEARCH_CHARS, type Now, RANGES, type Range } from './api.ts'
import { DecisionIndex } from './decision-index.ts'
import { emptyPage, search } from './search.ts'

const STATUS_WITHIN_MS = 2000

const instant = z.optional(z.coerce.number())
const activityQuery = z.object({ range: z.enum(Object.keys(RANGES) as Range[]) })
const decisionQuery = z.object({
  text: z.optional(z.string().check(z.maxLength(MAX_SEARCH_CHARS))),
  verdict: z.optional(z.enum(VERDICTS)),
  root: z.optional(z.string()),
  from: instant,
  to: instant,
  before: instant,
})

/** The page's files and its data. Nothing here changes anything, or starts the daemon. */
export function createRoutes(locations: Locations): Hono {
  const index = new DecisionIndex()
  return new Hono()
    .get('/api/activity', (c) => {
      const { range } = queryOf(c, activityQuery)
      return c.json(activityOf(withJournal(locations.state, (db) => index.catchUp(db)) ?? [], range, Date.now()))
    })
    .get('/api/decisions', (c) => {
      const query = queryOf(c, decisionQuery)
      return c.json(withJournal(locations.state, (db) => search(db, index.catchUp(db), query)) ?? emptyPage())
    })
    .get('/api/now', async (c) => c.json(await now(locations)))
    .get('/:name{[\\w-]+\\.\\w+}', (c) => file(c, c.req.param('name')))
    .get('/*', (c) => (c.req.path.endsWith('/') ? file(c, 'index.html') : c.notFound()))
}

function queryOf<S extends z.ZodMiniType>(c: Context, schema: S): z.infer<S> {
  const parsed = schema.safeParse(c.req.query())
  if (parsed.success) return parsed.data
  throw new HTTPException(400, { message: `The query's "${parsed.error.issues[0]?.path.join('.')}" is not valid.` })
}

async function now(locations: Locations): Promise<Now> {
  try {
    return maskDeep({ status: await askDaemon<DaemonStatus>(locations, 'status', {}, { timeoutMs: STATUS_WITHIN_MS }) })
  } catch (error) {
    return { problem: messageOf(error) }
  }
}

async function file(c: Context, name: string): Promise<Response> {
  const bytes = await readFile(join(packageRoot(), 'dist/dashboard', name)).catch(() => undefined)
  return bytes
    ? c.body(new Uint8Array(bytes), 200, { 'content-type': getMimeType(name) ?? 'text/plain' })
    : c.notFound()
}
