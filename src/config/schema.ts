import * as z from 'zod/mini'
import { crew } from './sections/crew.ts'
import { daemon } from './sections/daemon.ts'
import { finish } from './sections/finish.ts'
import { jev } from './sections/jev.ts'
import { room } from './sections/room.ts'
import { router } from './sections/router.ts'
import { rules } from './sections/rules.ts'
import { when } from './sections/when.ts'
import { workers } from './sections/workers.ts'

/** All of `config.toml`. Each section is declared, with its defaults, in a file of its own. */
export const configSchema = z.strictObject({
  crew,
  daemon,
  finish,
  jev,
  room,
  router,
  rules,
  when,
  workers,
})

export type Config = z.infer<typeof configSchema>

/**
 * The sections that a trusted project may set. All others belong to the machine, so nothing here may
 * hold an endpoint, a key or a spending cap. Lists are added to the user's; tables are laid over them.
 */
export const PROJECT_SECTIONS: readonly string[] = ['rules', 'when', 'finish', 'workers']
