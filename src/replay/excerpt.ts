import { clip } from '../core/text.ts'
import { maskSecrets } from '../secrets/mask.ts'

const MAX_CHARS = 500

/** Text short enough to keep. Long text is masked before it is cut, since half of a secret is not recognised as one. */
export function excerpt(text: string): string {
  return text.length <= MAX_CHARS ? text : clip(maskSecrets(text), MAX_CHARS)
}
