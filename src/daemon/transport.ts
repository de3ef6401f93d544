import { request } from 'node:http'

export interface Post {
  socketPath: string
  path: string
  headers: Record<string, number>
  body: string
  timeoutMs: number
  signal?: AbortSignal
}

/** Carries one request to the daemon. With no `status`, the daemon went away before it answered. */
export type Transport = (post: Post) => Promise<{ status?: number; text: string }>

export const overHttp: Transport = ({ body, timeoutMs, ...target }) =>
  new Promise((resolve, reject) => {
    const outgoing = request({ ...target, method: 'POST', timeout: timeoutMs }, (response) => {
      let text = ''
      response.setEncoding('utf8')
      response.on('data', (chunk: string) => {
        text += chunk
      })
      response.on('end', () => resolve({ status: response.statusCode, text })).on('error', reject)
    })
    outgoing.on('timeout', () => outgoing.destroy(new Error(`The daemon gave no answer within ${timeoutMs} ms.`)))
    outgoing.on('error', reject).end(body)
  })
