import { expect, it } from 'vitest'
import { checked } from './credentials.ts'

it.each([
  ['https://example.com/api/', 'https://example.com/api'],
  ['http://localhost:11434/v1', 'http://localhost:11434'],
  ['http://[::1]:8080/v1/systemone', 'http://[::1]:8080'],
])('takes %s as a base URL', (baseUrl, kept) => {
  expect(checked({ baseUrl, model: 'm' }).baseUrl).toBe(kept)
})

it.each([
  ['http://example.com', 'Plain HTTP'],
  ['http://127.0.0.1.example.com', 'Plain HTTP'],
  ['https://me:pw@example.com', 'no login'],
  ['localhost:11434', 'must start with'],
])('refuses %s', (baseUrl, why) => {
  expect(() => checked({ baseUrl, model: 'm' })).toThrow(why)
})
