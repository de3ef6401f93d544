import type { Args, Operation } from '../tools/operations.ts'
import { TEAMMATE_NOTE } from '../wording.ts'
import * as attention from './attention.ts'
import * as board from './board.ts'
import type { Call } from './call.ts'
import * as channels from './channels.ts'
import * as claims from './claims.ts'
import * as following from './following.ts'
import * as inbox from './inbox.ts'
import * as locks from './locks.ts'
import * as notes from './notes.ts'
import { postMessage } from './post.ts'
import * as presence from './presence.ts'
import { askAgent, waitForUpdates } from './waiting.ts'
import * as windows from './windows.ts'
import type { Acting } from './work.ts'

type Step<A, R> = (acting: Acting, args: A) => Promise<R>
type Handler<A, R> = (call: Call, args: A) => Promise<R>

function reads<A, R>(step: Step<A, R>): Handler<A, R> {
  return (call, args) => call.read((acting) => step(acting, args))
}

/** For a write that does no harm when repeated. */
function writes<A, R>(step: Step<A, R>): Handler<A, R> {
  return (call, args) => call.write((acting) => step(acting, args))
}

function once<A, R>(step: Step<A, R>): Handler<A, R> {
  return (call, args) => call.once((acting) => step(acting, args))
}

/** For a result that may hold what others wrote: mail, a status, a topic, a task, a lock's reason, a note. */
function quoting<A, R extends object>(handler: Handler<A, R>): Handler<A, R & { note?: string }> {
  return async (call, args) => {
    const result = await handler(call, args)
    const holdsItems = Object.values(result).some((value) => value instanceof Object && Object.keys(value).length > 0)
    return holdsItems ? { note: TEAMMATE_NOTE, ...result } : result
  }
}

export const HANDLERS = {
  whoami: reads(presence.whoami),
  heartbeat: writes(presence.heartbeat),
  list_agents: quoting(reads(presence.listAgents)),
  team_digest: quoting(reads(presence.teamDigest)),
  post_message: once(postMessage),
  read_messages: quoting(once(inbox.readMessages)),
  search_messages: quoting(reads(inbox.searchMessages)),
  list_channels: quoting(reads(channels.listChannels)),
  create_channel: once(channels.createChannel),
  ask_agent: askAgent,
  wait_for_updates: waitForUpdates,
  create_task: once(board.createTask),
  claim_task: quoting(once(claims.claimTask)),
  claim_next_task: quoting(once(claims.claimNextTask)),
  renew_task_lease: quoting(writes(claims.renewTaskLease)),
  release_task: quoting(once(claims.releaseTask)),
  complete_task: quoting(once(claims.completeTask)),
  get_task: quoting(reads(board.getTask)),
  list_tasks: quoting(reads(board.listTasks)),
  acquire_lock: quoting(writes(locks.acquireLock)),
  release_lock: once(locks.releaseLock),
  list_locks: quoting(reads(locks.listLocks)),
  set_note: once(notes.setNote),
  get_note: quoting(reads(notes.getNote)),
  list_notes: quoting(reads(notes.listNotes)),
  search_notes: quoting(reads(notes.searchNotes)),
  delete_note: once(notes.deleteNote),

  register_window: writes(windows.registerWindow),
  resume_window: writes(windows.resumeWindow),
  renew_window: writes(windows.renewWindow),
  close_window: writes(windows.closeWindow),
  report_turn: writes(attention.reportTurn),
  get_opening: reads(attention.getOpening),
  mark_announced: writes(attention.markAnnounced),
  mark_held: writes(attention.markHeld),
  start_watch: once(attention.startWatch),
  take_wake: once(attention.takeWake),
  end_watch: writes(attention.endWatch),
  follow_window: following.followWindow,
  get_overview: reads(presence.teamDigest),
  follow_crew: following.followCrew,
} satisfies { [O in Operation]: Handler<Args<O>, unknown> }

export type Results = { [O in Operation]: Awaited<ReturnType<(typeof HANDLERS)[O]>> }
