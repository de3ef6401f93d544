import { join } from 'node:path'
import { scratch } from './fixtures.ts'
import { WireWindow } from './window.ts'

/** A command that the guard allows, so that a test can see the allow stand or fall. */
export const ALLOWED = 'cat README.md'

/** A hook file's text, from the body of its default export. */
export const hook = (body, imports = '') => `${imports}\nexport default (gaffer) => {\n${body}\n}\n`

export function writeHook(s, name, source) {
  return s.write(join(s.locations.config, 'hooks', name), source)
}

/** A running daemon with these files in the user's hooks folder, and a window whose hooks have loaded. */
export async function withHooks(files, { config, ...options } = {}) {
  const s = scratch(options)
  for (const [name, source] of Object.entries(files)) writeHook(s, name, source)
  if (config) s.configure(config)
  const pid = await s.startDaemon()
  await loaded(s)
  return { s, pid, window: new WireWindow(s) }
}

export const listing = (s, root = s.project) => s.call('hooks.list', { root })

/** On a busy machine loading may outlast what a first event waits for. */
export async function loaded(s, root = s.project) {
  while ((await listing(s, root)).files.some(({ state }) => state === 'loading'))
    await new Promise((resolve) => setTimeout(resolve, 50))
}

/** The lines shown to the person since the last call. */
export async function told(window) {
  return (await window.watch()).notices.filter(({ kind }) => kind === 'log').map(({ text }) => text)
}
