import { expect, test } from 'vitest'
import { callsOfPatch, callsOfPatchCommand } from './patch.ts'

const PATCH = [
  '*** Begin Patch',
  '*** Add File: new.txt',
  '+*** Delete File: only text',
  "  *** Delete File: it's gone  ",
  '*** Update File: ../up.txt',
  '*** Move to: /moved.txt',
  '@@',
  '-old',
  '+new',
  '*** End Patch',
]

test.each(['\n', '\r\n'])('each file of a patch becomes a call (%j)', (eol) => {
  expect(callsOfPatch(PATCH.join(eol), '/p/q')).toEqual([
    { name: 'Write', input: { file_path: '/p/q/new.txt', content: '*** Delete File: only text\n' } },
    { name: 'Edit', input: { file_path: '/p/up.txt', old_string: '', new_string: '' } },
    { name: 'Edit', input: { file_path: '/moved.txt', old_string: 'old\n', new_string: 'new\n' } },
    { name: 'Bash', input: { command: 'mv -- /p/up.txt /moved.txt' } },
    { name: 'Bash', input: { command: `rm -- '/p/q/it'\\''s gone'` } },
  ])
})

test('a patch in a command is read from the folder that the command moves to', () => {
  const body = "<<'EOF'\n*** Begin Patch\n*** Add File: a\n+\n*** End Patch\nEOF"
  expect(callsOfPatchCommand(`cd 'my dir' && apply_patch ${body}`, '/p')[0].input.file_path).toBe('/p/my dir/a')
  expect(callsOfPatchCommand(`cat ${body}`, '/p')).toEqual([])
})
