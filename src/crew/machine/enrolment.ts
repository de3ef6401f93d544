import { basename } from 'node:path'
import { oneLine } from '../../core/text.ts'
import type { Enrolled } from '../bus/windows.ts'
import { digest, newSecret } from '../credentials.ts'
import { hasCode } from '../errors.ts'
import type { Client } from '../link.ts'
import { PATH_CHARACTERS } from '../tools/fields.ts'
import type { Args } from '../tools/operations.ts'
import { toName } from './names.ts'
import { projectOf } from './places.ts'
import type { Seat } from './seat.ts'
import { workTreeOf } from './work-tree.ts'

const SUFFIX_CHARACTERS = 4

export type WakeFrom = Args<'register_window'>['wake_from']

/** Registers a seat's window, or resumes it. `credential` must be the same each time that this is tried again. */
export async function enrol(asAgent: Client, seat: Seat, credential: string, wake_from: WakeFrom): Promise<Enrolled> {
  const { host, root, address, credential: current } = seat.binding
  const workTree = workTreeOf(root)
  const project = workTree && oneLine(await projectOf(workTree), PATH_CHARACTERS)
  const enrolment = { credential, host, root: oneLine(root, PATH_CHARACTERS), project, wake_from }
  const register = (key: string): Promise<Enrolled> => {
    const name = `${toName(basename(root), 'window')}-${key.slice(0, SUFFIX_CHARACTERS)}`
    return asAgent('register_window', { ...enrolment, key, name })
  }

  if (address !== undefined) {
    try {
      return await asAgent('resume_window', { ...enrolment, current })
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error
    }
  }
  try {
    return await register(seat.key)
  } catch (error) {
    if (!hasCode(error, 'conflict')) throw error
    // The window is live and its credential is lost, so the conversation goes on as a new one.
    return register(digest(credential))
  }
}

/** A first registration uses the credential that the binding has held from the start; a resume rotates it. */
export function nextCredential({ binding }: Seat): string {
  return binding.address === undefined ? binding.credential : newSecret('window')
}
