import type { EngineInterface, FsStat, HttpInit, HttpResponse, ProcessRunResult } from 'claude-code'
import { type Locations, locate } from '../../../core/locations.ts'
import type { Facts } from '../../../guard/facts.ts'

/** What the mod uses of Claude Code. Its validator wants each use of `$` spelled out, so they are gathered here. */
export interface Client {
  facts: Facts
  pluginRoot: string
  locations(): Promise<Locations>
  conversationId(): Promise<string>
  cwd(): Promise<string>
  root(): Promise<string>
  stat(path: string): Promise<FsStat | undefined>
  fetch(url: string, init: HttpInit): Promise<HttpResponse>
  /** As `fetch`, but it can be aborted, and a headless client does not put off its next turn or its exit for it. */
  fetchAside(url: string, init: HttpInit, signal: AbortSignal): Promise<HttpResponse>
  run(argv: string[], timeoutMs: number): Promise<ProcessRunResult>
  after(ms: number, work: () => void): { cancel(): void }
  log(text: string): void
  status(text: string | undefined): void
  submit(text: string): Promise<unknown>
}

const GIT_TIMEOUT_MS = 3000
const nothing = (): undefined => undefined

export function clientOf($: EngineInterface): Client {
  const stat = (path: string): Promise<FsStat | undefined> => $.fs.stat(path, { resolve: true }).catch(nothing)
  return {
    facts: {
      stat,
      list: (folder) => $.fs.list(folder).catch(nothing),
      read: (path) => $.fs.read(path).then((text) => text.replace(/^\uFEFF/, ''), nothing),
      git: (cwd, args, env) =>
        $.process
          .run(['git', ...args], { cwd, env, timeoutMs: GIT_TIMEOUT_MS })
          .then(
            ({ exitCode, stdout, isStdoutTruncated }) => (isStdoutTruncated ? undefined : { status: exitCode, stdout }),
            nothing,
          ),
    },
    pluginRoot: $.plugin.root,
    async locations() {
      const [HOME = '/', GAFFER_HOME, XDG_CONFIG_HOME, XDG_STATE_HOME, root] = await Promise.all([
        $.env.get('HOME'),
        $.env.get('GAFFER_HOME'),
        $.env.get('XDG_CONFIG_HOME'),
        $.env.get('XDG_STATE_HOME'),
        $.session.root(),
      ])
      const locations = locate({ HOME, GAFFER_HOME, XDG_CONFIG_HOME, XDG_STATE_HOME }, root)
      // A relative path would lead a daemon that is started after a `cd` to another folder.
      if (GAFFER_HOME && GAFFER_HOME !== locations.config) await $.env.set('GAFFER_HOME', locations.config)
      return locations
    },
    conversationId: () => $.session.id(),
    cwd: () => $.session.cwd(),
    root: () => $.session.root(),
    stat,
    fetch: (url, init) => $.http.fetch(url, init),
    async fetchAside(url, init, signal) {
      const stream = $.http.stream(url, init, { signal })
      let text = ''
      for await (const piece of stream) text += piece.text
      return { ...(await stream.result), text }
    },
    run: (argv, timeoutMs) => $.process.run(argv, { timeoutMs }),
    after: (ms, work) => $.clock.after(ms, work),
    log: (text) => $.ui.log(text),
    status: (text) => $.ui.status(text),
    submit: (text) => $.prompt.submit({ text }),
  }
}

/** Waits for `work`, but no longer than `ms`. It never rejects. */
export function within(client: Client, ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = client.after(ms, resolve)
    const end = (): void => {
      timer.cancel()
      resolve()
    }
    work.then(end, end)
  })
}
