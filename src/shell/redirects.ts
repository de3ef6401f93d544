import type { HereDoc, Redirection } from 'unbash'
import type { Frame, Step } from './line.ts'
import { UNKNOWN } from './marks.ts'
import { absolute } from './paths.ts'
import type { Scope } from './scope.ts'
import { touch } from './touch.ts'
import { fieldsOf, joined, textOf } from './words.ts'

export interface Streams {
  input?: string
  /** Another stream has been joined to standard output. */
  isMixed?: boolean
  /** The files that standard output goes to, when it has been led away. */
  targets?: { path: string; appends: boolean }[]
}

/** Adds the redirects' effects to a step, and tells where its input and output now lead. */
export function applyRedirects(redirects: readonly Redirection[], step: Step, scope: Scope): Streams {
  const { frame } = step
  const streams: Streams = { input: frame.input }
  const opened: string[] = []
  for (const redirect of redirects) {
    const { descriptor, operator } = redirect
    if (descriptor?.type === 'FileDescriptorVariable') frame.line.obscure(frame, 'sets a variable by a redirect', true)
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : undefined
    if (redirect.type !== 'Redirect') {
      const text = redirect.type === 'HereDoc' ? documentText(redirect, scope, frame) : undefined
      const word = redirect.type === 'HereString' && redirect.target ? textOf(redirect.target, scope, frame) : ''
      if (!number) streams.input = text ?? `${word}\n`
      continue
    }
    for (const target of redirect.target ? fieldsOf(redirect.target, scope, frame) : []) {
      const isDuplicate = operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)
      const paths = isDuplicate ? [] : scope.folders.map((folder) => absolute(target, folder))
      if (operator === '<' || operator === '<&') {
        for (const path of paths) touch(step, { kind: 'read', path })
        if (!number) streams.input = frame.line.written.get(paths[0] ?? '') ?? UNKNOWN
        continue
      }
      if (/^(?:1-?|\/dev\/(?:stdout|fd\/\d+))$/.test(target)) streams.isMixed = true
      const appends = operator.endsWith('>>')
      // In zsh `>!` overwrites the word that follows.
      if (target.startsWith('!')) frame.line.obscure(frame, 'redirects in a way that shells read differently')
      for (const path of paths) touch(step, { kind: 'write', path, how: appends ? 'edit' : undefined })
      opened.push(...paths)
      if ((number ?? 1) === 1) streams.targets = paths.map((path) => ({ path, appends }))
    }
  }
  if (opened.length > 0) step.sideFiles = opened.filter((file) => !streams.targets?.some(({ path }) => path === file))
  return streams
}

/** Remembers what went into files, in case the line runs them, and gives what is still printed. */
export function finishRedirects({ targets, isMixed }: Streams, printed: string, frame: Frame): string {
  const output = isMixed && printed !== UNKNOWN ? printed + UNKNOWN : printed
  if (!targets) return output
  const { written } = frame.line
  for (const { path, appends } of targets) {
    if (written.has(path)) written.set(path, appends ? `${UNKNOWN}\n${output}` : output)
  }
  return isMixed ? output : ''
}

function documentText({ body, delimiter }: HereDoc, scope: Scope, frame: Frame): string {
  if (body.parts) return joined(body.parts, scope, frame)
  if (delimiter?.quoted) return body.text
  return body.text.replace(/\\([$`\\\n])/g, (_, escaped: string) => (escaped === '\n' ? '' : escaped))
}
