import { expect, test } from 'vitest'
import { maskSecrets } from '../secrets/mask.ts'
import { newSecret } from './credentials.ts'

test.each(['token', 'window'] as const)('a %s’s credential is masked wherever it stands', (kind) => {
  const secret = newSecret(kind)
  expect(maskSecrets(`echo ${secret} | gaffer crew join https://crew.example.com`)).not.toContain(secret.slice(-32))
})
