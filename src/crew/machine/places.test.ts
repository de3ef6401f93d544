import { expect, test } from 'vitest'
import { projectName } from './places.ts'

test.each([
  'https://example.com/Acme/app.git\n',
  'https://ann:p@ss@example.com/acme/app/',
  'ssh://git@example.com:2222/acme/app.git',
  'git@example.com:acme/app.git',
  'https://example.com/acme/app.git?access_token=secret',
  'gcrypt::https://ann:secret@example.com/acme/app',
  's3://ann:secret@example.com/acme/app',
])('%j is the project example.com/acme/app', (remote) => expect(projectName(remote)).toBe('example.com/acme/app'))
