import { entryPath } from '../system/installation.ts'
import type * as Check from './check.entry.ts'
import { loadPrecompiled } from './precompiled.ts'

export const check: typeof Check.check = (words, options) =>
  loadPrecompiled<typeof Check>(entryPath('check')).exports.check(words, options)
