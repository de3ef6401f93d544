import { join } from 'node:path'

/** Writes a mod whose `register(on)` has this body, and gives its folder. */
export function writeMod(scratch, name, body) {
  const folder = join(scratch.home, 'mods', name)
  scratch.write(join(folder, '.claude-plugin/plugin.json'), { name })
  scratch.write(join(folder, 'hooks/hooks.json'), { modules: ['./register.js'] })
  scratch.write(join(folder, 'hooks/register.js'), `export function register(on) {${body}}`)
  return folder
}

export const EMPTY_MOD = `on('classic.PreToolUse', ($, e, next) => next(e))`

/**
 * Seated outermost, it times a call from its start to the end of PreToolUse, so that work begun early is counted too.
 * It answers in the tool's place, so that no command runs.
 */
export const TIMER_MOD = `
  const times = []
  let started
  on('tool.call', ($, e, next) => {
    started = performance.now()
    return next(e)
  })
  on('classic.PreToolUse', async ($, e, next) => {
    const result = await next(e)
    times.push(performance.now() - started)
    return result
  })
  on('tool.run', () => ({ result: { stdout: 'not run', stderr: '', interrupted: false } }))
  on('classic.Stop', ($, e, next) => {
    $.ui.log('times ' + JSON.stringify(times.splice(0)))
    return next(e)
  })`
