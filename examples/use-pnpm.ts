// Rewrites a plain npm command where the project uses pnpm. The guard then judges the new command.
import { existsSync } from 'node:fs'
import type { Gaffer } from 'gaffer-hooks'

const PLAIN_NPM = /^npm (install|test|run [\w:-]+)$/

export default (gaffer: Gaffer) => {
  gaffer.on('PreCommand', ({ command, tool }) => {
    if (!PLAIN_NPM.test(command.text) || !existsSync('pnpm-lock.yaml')) return
    return { input: { ...tool.input, command: `p${command.text}` }, context: 'This project uses pnpm, not npm.' }
  })
}
