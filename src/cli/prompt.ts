import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'

export const onTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY

/** Asks on the terminal. With `hidden`, what is typed is not shown. Rejects on Ctrl-C or Ctrl-D. */
export function prompt(question: string, { hidden = false } = {}): Promise<string> {
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr
  const terminal = createInterface({ input: process.stdin, output, terminal: true })
  if (hidden) process.stderr.write(question)
  return new Promise((resolve, reject) => {
    terminal.once('close', () => {
      if (hidden) process.stderr.write('\n')
      reject(new Error('Cancelled.'))
    })
    terminal.question(question, (answer) => {
      resolve(answer.trim())
      terminal.close()
    })
  })
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await prompt(`${question} [y/N] `))
}
