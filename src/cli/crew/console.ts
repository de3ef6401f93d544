import { oneLine } from '../../core/text.ts'
import type { LockView } from '../../crew/bus/locks.ts'
import type { MessageView } from '../../crew/bus/message-views.ts'
import type { WindowView } from '../../crew/bus/presence.ts'
import type { TaskSummary } from '../../crew/bus/task-views.ts'
import { LIMITS } from '../../crew/limits.ts'
import type { Input } from '../../crew/tools/operations.ts'
import { parseJsonObject } from '../json-argument.ts'
import { type ReportOptions, report, table } from '../output.ts'
import { timeOf } from '../time.ts'
import { crew, sendAsConsole } from './console-client.ts'

const WIDTH = 80

function listing<T>(items: T[], none: string, row: (item: T) => string[]): string {
  return items.length > 0 ? table(items.map(row)) : none
}

async function allPages<Cursor, Page extends { next?: Cursor }>(
  read: (after?: Cursor) => Promise<Page>,
): Promise<Page[]> {
  let page = await read()
  const pages = [page]
  while (page.next !== undefined) {
    page = await read(page.next)
    pages.push(page)
  }
  return pages
}

const describeWindows = (windows: WindowView[]): string =>
  listing(
    windows.filter(({ you }) => !you),
    'No window is open.',
    ({ address, host, state, wake, folder = '', status = '' }) => [
      address,
      host,
      state,
      wake.by === 'nothing' ? 'not wakeable' : `wakes by ${wake.by}`,
      folder,
      status,
    ],
  )

const describeTasks = (tasks: TaskSummary[]): string =>
  listing(tasks, 'No tasks.', ({ key, status, holder = '', title }) => [key, status, holder, title])

const describeLocks = (locks: LockView[]): string =>
  listing(locks, 'No locks.', ({ path, name, project, holder, expires_at, reason = '' }) => [
    path ?? name ?? '',
    path ? project : '',
    holder,
    `until ${timeOf(Date.parse(expires_at))}`,
    reason,
  ])

/** Bodies are indented, so that none can pass for the heading of another message. */
const describeMessage = ({ id, kind, from, to, at, body, cut }: MessageView): string =>
  `${kind} ${id}  ${from} → ${to}  ${timeOf(Date.parse(at))}${cut ? '  (cut short)' : ''}\n${body.replace(/^/gm, '    ')}`

const describeMessages = ({ messages, more }: { messages: MessageView[]; more?: boolean }): string =>
  [...messages.map(describeMessage), ...(more ? ['There are more.'] : [])].join('\n') || 'No messages.'

export async function status(options: ReportOptions): Promise<void> {
  report(options, await crew('team_digest', {}), ({ windows, tasks, unfinished_tasks, locks }) => {
    const unlisted = unfinished_tasks - tasks.length
    const rest = unlisted > 0 ? `\nAnd ${unlisted} more: see \`gaffer crew tasks\`.` : ''
    return [describeWindows(windows), describeTasks(tasks) + rest, describeLocks(locks)].join('\n\n')
  })
}

export async function windows(options: ReportOptions): Promise<void> {
  report(options, await crew('list_agents', {}), ({ agents }) =>
    describeWindows(agents.flatMap(({ windows }) => windows)),
  )
}

export async function post(to: string, words: string[], options: ReportOptions): Promise<void> {
  report(
    options,
    await crew('post_message', { to, body: words.join(' ') }),
    ({ id, to, note }) => note ?? `Sent message ${id} to ${to}.`,
  )
}

export async function reply(id: number, words: string[], options: ReportOptions): Promise<void> {
  report(options, await crew('post_message', { reply_to: id, body: words.join(' ') }), ({ to }) => `Replied to ${to}.`)
}

export async function ask(to: string, words: string[], options: ReportOptions): Promise<void> {
  report(options, await crew('ask_agent', { to, question: words.join(' ') }), ({ answer }) =>
    answer ? describeMessage(answer) : 'No answer yet. It will come as mail: see `gaffer crew read`.',
  )
}

export async function read(channel: string | undefined, options: ReportOptions & { latest?: boolean }): Promise<void> {
  report(options, await crew('read_messages', { channel, latest: options.latest }), describeMessages)
}

export async function search(words: string[], options: ReportOptions): Promise<void> {
  report(options, await crew('search_messages', { query: words.join(' ') }), describeMessages)
}

export async function tasks(options: ReportOptions & Pick<Input<'list_tasks'>, 'status'>): Promise<void> {
  const pages = await allPages((after?: number) =>
    crew('list_tasks', { status: options.status, after, limit: LIMITS.page }),
  )
  report(options, { tasks: pages.flatMap(({ tasks }) => tasks) }, ({ tasks }) => describeTasks(tasks))
}

export async function addTask(
  words: string[],
  options: ReportOptions & { key?: string; after?: string[] },
): Promise<void> {
  const created = await crew('create_task', { title: words.join(' '), key: options.key, depends_on: options.after })
  report(options, created, ({ task }) => `Created ${task.key}.`)
}

export async function locks(options: ReportOptions): Promise<void> {
  report(options, await crew('list_locks', {}), ({ locks }) => describeLocks(locks))
}

export async function lock(
  path: string,
  options: ReportOptions & { reason?: string; seconds?: number },
): Promise<void> {
  const result = await crew('acquire_lock', { path, reason: options.reason, ttl_seconds: options.seconds })
  report(options, result, ({ acquired, lock }) => `${acquired ? 'Locked' : 'Already locked'}: ${describeLocks([lock])}`)
  if (!result.acquired) process.exitCode = 1
}

export async function unlock(path: string, options: ReportOptions): Promise<void> {
  report(options, await crew('release_lock', { path }), ({ released }) =>
    released ? 'Unlocked.' : 'It was not locked.',
  )
}

export async function notes(key: string | undefined, words: string[], options: ReportOptions): Promise<void> {
  if (key === undefined) return listNotes(options)
  if (words.length === 0) return report(options, await crew('get_note', { key }), ({ value }) => value)
  report(options, await crew('set_note', { key, value: words.join(' ') }), ({ version }) => `Saved version ${version}.`)
}

async function listNotes(options: ReportOptions): Promise<void> {
  const pages = await allPages((after?: string) => crew('list_notes', { after, limit: LIMITS.page }))
  report(options, { notes: pages.flatMap(({ notes }) => notes) }, ({ notes }) =>
    listing(notes, 'No notes.', ({ key, by, preview }) => [key, by, oneLine(preview, WIDTH)]),
  )
}

export async function call(tool: string, args = '{}', options: ReportOptions): Promise<void> {
  const result = await sendAsConsole({ operation: tool, args: parseJsonObject('ARGS', args) })
  report(options, result, () => JSON.stringify(result, null, 2))
}
