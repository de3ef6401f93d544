import type { WindowState } from './bus/following.ts'
import type { Client } from './link.ts'
import { openingText, wakeText } from './wording.ts'

export interface Greeting {
  text?: string
  /** To be called once the model is sure to get the text. Mail that it reports then wakes nobody. */
  confirm(): Promise<unknown>
}

/** What a conversation is told at its start, whether the daemon or the hook helper asks. */
export async function greeting(client: Client, signal?: AbortSignal): Promise<Greeting> {
  const opening = await client('get_opening', {}, signal)
  const { through } = opening
  return { text: openingText(opening), confirm: async () => through > 0 && client('mark_announced', { through }) }
}

/** A window's state now, after each change, and about once a minute besides. It keeps `watcher`'s claim alive. */
export async function* statesOf(client: Client, watcher: string, signal: AbortSignal): AsyncGenerator<WindowState> {
  let seen: string | undefined
  while (!signal.aborted) {
    const state = await client('follow_window', { seen, watcher }, signal)
    seen = state.stamp
    yield state
  }
}

/** The text to wake the window with, if one is due and `watcher` is still the one to do it. */
export async function dueWake(client: Client, watcher: string, state: WindowState): Promise<string | undefined> {
  if (state.watcher !== watcher || state.wake_for === 0) return undefined
  const { mail } = await client('take_wake', { watcher })
  return mail && wakeText(mail)
}
