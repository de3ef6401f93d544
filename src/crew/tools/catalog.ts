import * as z from 'zod/mini'
import { LIMITS } from '../limits.ts'
import { TASK_STATUSES } from '../task-status.ts'
import * as field from './fields.ts'
import { about } from './fields.ts'

const TASK_LEASE_SECONDS = 900
const LOCK_SECONDS = 300
const MAX_PRIORITY = 100

export interface Tool<Shape extends z.core.$ZodShape = z.core.$ZodShape> {
  description: string
  input: z.ZodMiniObject<Shape, z.core.$strict>
  readOnly: boolean
}

function changing<Shape extends z.core.$ZodShape>(description: string, shape: Shape): Tool<Shape> {
  return { description, input: z.strictObject(shape), readOnly: false }
}

function looking<Shape extends z.core.$ZodShape>(description: string, shape: Shape): Tool<Shape> {
  return { ...changing(description, shape), readOnly: true }
}

const { optional } = z
const key = field.line
const to = about('"agent/window", or "agent" for all of its windows. See list_agents.', optional(field.line))
const query = about(
  'Words that must all occur',
  field.line.check(z.refine((text) => /[\p{L}\p{N}]/u.test(text), 'has no word to look for')),
)
const lease_seconds = field.lease(TASK_LEASE_SECONDS)
const lockTarget = {
  path: about('A file, or a folder with all that is in it', optional(field.path)),
  name: about('Instead of a path: anything else, such as "staging-db"', optional(field.path)),
  project: about('Leave out: it is filled in from the path', optional(field.path)),
}

/** The crew's tools. The mod, the proxy, the team server and the console all serve this one list. */
export const TOOLS = {
  whoami: looking('Your address in the crew of agent windows, what waits for you and what you hold.', {}),
  heartbeat: changing('Tell the crew what you are working on. Without a status, the last one stays.', {
    status: about('One line; "" clears it', optional(z.union([field.line, z.literal('')]))),
  }),
  list_agents: looking('The windows of the crew: address, folder, status, and whether a message would wake each.', {}),
  team_digest: looking('A summary of the crew: windows, tasks, locks and recent activity.', {}),

  post_message: changing(
    'Send a message to another window or to a channel. To answer a question, give only reply_to and body.',
    {
      body: field.body,
      to,
      channel: about('Instead of "to". A channel post wakes nobody.', optional(field.channel)),
      reply_to: about('The id of the message that this answers', optional(field.id)),
      metadata: field.metadata,
      request_id: about('A repeat with the same value is sent once', optional(field.line)),
    },
  ),
  read_messages: changing('Read your unread mail, or a channel, oldest first. Call again while "more" is true.', {
    channel: optional(field.channel),
    after: about('Read history after this id instead, marking nothing as read', optional(field.id)),
    latest: about('Read the newest page instead, marking nothing as read', optional(z.boolean())),
    limit: field.limit,
  }),
  search_messages: looking('Search channels and your own mail, newest first.', {
    query,
    channel: optional(field.channel),
    limit: field.limit,
  }),
  list_channels: looking('The channels, and how much of each you have not read.', {}),
  create_channel: changing('Create a channel.', { name: field.channel, topic: optional(field.line) }),

  ask_agent: changing(
    'Ask another window a question and wait for its answer. If time runs out the question still stands, and ' +
      'the answer comes as mail.',
    {
      to,
      question: optional(field.body),
      question_id: about('Instead of "to" and "question": wait on for one you asked', optional(field.id)),
      timeout_seconds: field.timeout,
    },
  ),
  wait_for_updates: changing(
    'Wait for mail, or for news of channels, tasks, locks and notes since your last wait. Use it instead of polling.',
    { mail_only: optional(z.boolean()), timeout_seconds: field.timeout },
  ),

  create_task: changing('Put a task on the shared board for any window to claim.', {
    title: field.line,
    key: about('A short unique name; made up if left out', optional(key)),
    description: optional(field.detail),
    depends_on: about(
      'Keys of tasks that must be done first',
      optional(field.stringifiable(z.array(key).check(z.maxLength(LIMITS.dependencies)))),
    ),
    priority: about('Higher goes first', z._default(z.int().check(z.gte(-MAX_PRIORITY), z.lte(MAX_PRIORITY)), 0)),
    metadata: field.metadata,
  }),
  claim_task: changing('Take a task, so that nobody else works on it until your lease ends.', { key, lease_seconds }),
  claim_next_task: changing('Take the most urgent task of your project that is free and not blocked.', {
    any_project: optional(z.boolean()),
    lease_seconds,
  }),
  renew_task_lease: changing('Keep a task of yours for longer.', { key, lease_seconds }),
  release_task: changing('Give a task back unfinished.', { key }),
  complete_task: changing('Finish a task of yours. Its creator is told.', { key, result: optional(field.detail) }),
  get_task: looking('One task in full.', { key }),
  list_tasks: looking('Tasks, oldest first. Unfinished ones unless a status is given.', {
    status: optional(z.enum(TASK_STATUSES)),
    after: about('The "next" of the page before', optional(field.id)),
    limit: field.limit,
  }),

  acquire_lock: changing(
    "Lock a path or a named thing. Other windows need their user's consent to edit a locked path. Repeat to renew.",
    { ...lockTarget, reason: optional(field.line), ttl_seconds: field.lease(LOCK_SECONDS) },
  ),
  release_lock: changing('Release a lock of yours.', lockTarget),
  list_locks: looking('The locks, and who holds each.', {}),

  set_note: changing('Write a shared note that outlasts this conversation.', {
    key,
    value: field.body,
    expected_version: about('Write only if the note is at this version; 0 if it must be new', optional(field.id)),
  }),
  get_note: looking('Read a note, and the list of its versions.', { key, version: optional(field.id) }),
  list_notes: looking('Notes in order of key.', {
    prefix: optional(key),
    after: about('The "next" of the page before', optional(key)),
    limit: field.limit,
  }),
  search_notes: looking('Search the keys and values of notes.', { query, limit: field.limit }),
  delete_note: changing('Delete a note. Its versions can still be read.', {
    key,
    expected_version: optional(field.id),
  }),
}

export type ToolName = keyof typeof TOOLS

export function isTool(name: string): name is ToolName {
  return Object.hasOwn(TOOLS, name)
}
