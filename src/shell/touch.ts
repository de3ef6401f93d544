import type { DeleteEffect, ReadEffect, WriteEffect } from './effects.ts'
import type { Step } from './line.ts'
import { UNKNOWN } from './marks.ts'

const STREAMS = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/
const REOPENS = /^\/dev\/(?:stdin|fd\/(?![12]$))/
const OWN_OUTPUT = /^\/dev\/(?:stdout|fd\/1)$/
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/

/** Records an effect on a path, minding the paths that are no files. */
export function touch(step: Step, effect: ReadEffect | WriteEffect | DeleteEffect): void {
  const { line } = step.frame
  line.spend(effect.path.length)
  if (effect.path.startsWith('/dev/') && effect.kind !== 'delete') {
    const host = SOCKET.exec(effect.path)?.[1]
    if (host !== undefined) step.effects.push({ kind: 'network', host, sends: true })
    const isStream = STREAMS.test(effect.path) && !(effect.kind === 'write' && effect.source?.by === 'move')
    // On Linux this opens the descriptor's file anew, even one that was opened only for reading.
    const isOwnOutput = step.frame.appends && OWN_OUTPUT.test(effect.path)
    const reopens =
      effect.kind === 'write' && (isOwnOutput || REOPENS.test(effect.path)) && !line.written.has(effect.path)
    if (reopens) step.effects.push({ kind: 'unknown', why: "writes to a descriptor's file", computed: true })
    if (host !== undefined || isStream) return
  }
  step.effects.push(effect)
  line.hasDroppedIgnores ||=
    effect.path.endsWith('/.gitignore') && (effect.kind === 'delete' || (effect.kind === 'write' && !effect.how))
  const keepsText =
    effect.kind === 'read' || (effect.kind === 'write' && /^(?:attr|create|format)/.test(effect.how ?? ''))
  if (!keepsText) line.written.set(effect.path, UNKNOWN)
}
