import { readKernelFile } from '../system/files.ts'

/** The host that started this process. Some shells stay between the two for as long as the hook runs. */
export function hostPid(): number {
  const [, grandparent] = /^\d+ \((?:ba|da|z)?sh\) \S (\d+)/.exec(readKernelFile(`/proc/${process.ppid}/stat`)) ?? []
  return Number(grandparent) || process.ppid
}
