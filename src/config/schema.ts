import * as z from 'zod/mini'
import { daemon } from './sections/daemon.ts'

/** All of `config.toml`. Each section is declared, with its defaults, in a file of its own. */
export const configSchema = z.strictObject({
  daemon,
})

export type Config = z.infer<typeof configSchema>
