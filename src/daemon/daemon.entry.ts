import { messageOf } from '../core/text.ts'
import { userLocations } from '../system/installation.ts'
import { becomeDaemon } from './lifecycle.ts'
import { log } from './log.ts'

becomeDaemon(userLocations()).catch((error: unknown) => {
  log(messageOf(error))
  process.exit(1)
})
