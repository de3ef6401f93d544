import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { Hono, type MiddlewareHandler } from 'hono'
import { HTTPException } from 'hono/http-exception'
import { secureHeaders } from 'hono/secure-headers'
import { timingSafeEqual } from 'hono/utils/buffer'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import { createRoutes } from './routes.ts'

export interface Dashboard {
  /** With the token. Whoever has it, and is on this machine, can read the page. */
  url: string
  port: number
  close(): void
}

type Served = { Bindings: HttpBindings }

const LOOPBACK = '127.0.0.1'
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/
const TOKEN_BYTES = 24

const SELF = ["'self'"]
const NONE = ["'none'"]
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    // With no policy to make trusted markup, the browser itself refuses to read any text as HTML.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  referrerPolicy: 'no-referrer',
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
})

/** Serves the page on loopback. Port 0 is any that is free. */
export async function startDashboard(locations: Locations, port: number): Promise<Dashboard> {
  const token = randomBytes(TOKEN_BYTES).toString('hex')
  const app = new Hono<Served>()
    .use(HEADERS, gate(token))
    .get('/:token', (c) => c.redirect(`/${token}/`))
    .route('/:token', createRoutes(locations))
    .onError((error, c) => c.text(messageOf(error), error instanceof HTTPException ? error.status : 500))

  const server = createServer(getRequestListener(app.fetch))
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    const why = error.code === 'EADDRINUSE' ? 'is in use' : `can't be opened (${error.code})`
    throw new Error(`Port ${port} ${why}. Choose another, or leave --port out.`)
  })
  const bound = server.address() as AddressInfo
  return {
    url: `http://${bound.address}:${bound.port}/${token}/`,
    port: bound.port,
    close: () => server.close().closeAllConnections(),
  }
}

/**
 * The token is the first step of every path. It is in no cookie, which a browser would hand to every other port
 * of the same host. The Host check stops a site that has pointed its own name at this machine.
 */
function gate(token: string): MiddlewareHandler<Served> {
  return async (c, next) => {
    c.header('cache-control', 'no-store')
    const { host = '', origin } = c.env.incoming.headers
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) {
      return c.text('The dashboard answers only its own page, at 127.0.0.1 or localhost.', 403)
    }
    if (!(await timingSafeEqual(c.req.path.split('/')[1] ?? '', token))) {
      return c.text('Open the whole address that `gaffer dashboard` printed. It changes at each start.', 401)
    }
    if (!['GET', 'HEAD'].includes(c.req.method))
      return c.text('The dashboard is read-only.', 405, { allow: 'GET, HEAD' })
    return next()
  }
}
