import { expect, test } from 'vitest'
import { scratch } from '../../../test/support/fixtures.ts'
import { endpointOf, membershipPath, readMembership } from './membership.ts'

test.each([
  ['https://crew.example.com', 'https://crew.example.com/mcp'],
  ['https://example.com/crew/mcp/', 'https://example.com/crew/mcp'],
  ['http://localhost:8787', 'http://localhost:8787/mcp'],
  ['http://[::1]:8787/', 'http://[::1]:8787/mcp'],
])('%s is served at %s', (url, endpoint) => expect(endpointOf(url)).toBe(endpoint))

test.each([
  'http://crew.example.com',
  'http://127.0.0.1.example.com',
  'http://localhost@example.com',
  'https://ann:secret@example.com',
  'crew.example.com',
])('%s is refused', (url) => expect(() => endpointOf(url)).toThrow(/https|password/))

test('a file saved with a byte-order mark works, and a damaged one is named without its token', () => {
  const s = scratch()
  const save = (text) => s.write(membershipPath(s.locations), text)
  save('\uFEFF{"version": 1,\r\n"endpoint": "https://example.com/mcp", "token": "secret"}\r\n')
  expect(readMembership(s.locations)).toEqual({ endpoint: 'https://example.com/mcp', token: 'secret' })
  save('{"token": secret}')
  expect(() => readMembership(s.locations)).toThrow(/^(?!.*secret).*is damaged/)
})
