import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HookEvent, HookExecutor, HookPriority, HookRegistry } from './library.entry.ts'

function make() {
  const registry = new HookRegistry()
  return { registry, executor: new HookExecutor(registry, { cwd: '/app' }) }
}

test('each shortcut raises what a host would', async () => {
  const { registry, executor } = make()
  for (const event of Object.values(HookEvent)) registry.register(event, () => ({ context: event }))
  const raised = async (execution) => (await execution).context.join(' ')
  expect(await raised(executor.preEdit('a', 'create'))).toBe('PreToolUse PreEdit')
  expect(await raised(executor.postEdit('a'))).toBe('PostToolUse PostEdit TaskProgress')
  expect(await raised(executor.preRead('a'))).toBe('PreToolUse PreRead')
  expect(await raised(executor.postRead('a'))).toBe('PostToolUse PostRead TaskProgress')
  expect(await raised(executor.preCommand('ls'))).toBe('PreToolUse PreCommand')
  expect(await raised(executor.postCommand('ls', { ok: false }))).toBe('PostCommand TaskProgress')
  expect(await raised(executor.preToolUse('Write', { file_path: 'a' }))).toBe('PreToolUse PreEdit')
  expect(await raised(executor.postToolUse('WebFetch'))).toBe('PostToolUse TaskProgress')
  expect(await raised(executor.preTask('Go'))).toBe('PreTask')
  expect(await raised(executor.postTask('Done'))).toBe('PostTask')
  expect(await raised(executor.sessionStart('resume'))).toBe('SessionStart SessionRestore')
  expect(await raised(executor.sessionEnd())).toBe('SessionEnd')
})

test('a context carries the file, or the parsed command', async () => {
  const { registry, executor } = make()
  const seen = []
  registry.register('PreEdit', ({ file }) => seen.push(file))
  registry.register('PreCommand', ({ command }) => seen.push(command.effects))
  expect((await executor.preEdit('src/a.ts', 'delete')).success).toBe(true)
  await executor.preCommand('rm old.txt')
  expect(seen).toMatchObject([{ path: 'src/a.ts', operation: 'delete' }, [{ kind: 'delete', path: '/app/old.txt' }]])
})

test('after a rewrite, the others judge the new call, through a shortcut or through execute', async () => {
  const { registry, executor } = make()
  const deletes = ({ command }) => command.effects.some(({ kind }) => kind === 'delete')
  registry.register('PreCommand', (context) => ({ verdict: deletes(context) ? 'deny' : 'allow' }), HookPriority.High)
  registry.register('PreCommand', () => ({ input: { command: 'rm a' } }))
  const expected = { success: false, verdict: 'deny', input: { command: 'rm a' } }
  expect(await executor.preCommand('ls')).toMatchObject(expected)
  const tool = { id: '1', name: 'Bash', input: { command: 'ls' } }
  expect(await executor.execute('PreCommand', { tool, command: { text: 'ls', parts: [], effects: [] } })).toMatchObject(
    expected,
  )
})

test("a rewriter's allow does not cover what a later one made of the call", async () => {
  const { registry, executor } = make()
  registry.register('PreCommand', () => ({ verdict: 'allow', input: { command: 'ls -l' } }))
  registry.register('PreCommand', () => ({ input: { command: 'rm a' } }))
  expect((await executor.preCommand('ls')).verdict).toBe('pass')
})

test('Background runs last, even after a deny, and is not waited for', async () => {
  const { registry, executor } = make()
  const seen = []
  registry.register('PreRead', ({ verdict }) => new Promise(() => seen.push(verdict)), HookPriority.Background, {
    timeoutMs: 50,
  })
  registry.register('PreRead', () => ({ success: false, reason: 'No.' }), HookPriority.Low, { name: 'refuser' })
  expect(await executor.preRead('a')).toMatchObject({ success: false, source: 'refuser', reason: 'No.', errors: [] })
  await expect.poll(() => seen).toEqual(['deny'])
})

test('handlers can be disabled, enabled and removed, and are counted', async () => {
  const { registry, executor } = make()
  const id = registry.register('PreRead', () => new Promise(() => {}), undefined, { name: 'slow', timeoutMs: 5 })
  const succeeds = async () => (await executor.preRead('a')).success
  expect([await succeeds(), registry.disable(id), await succeeds(), registry.enable(id), await succeeds()]).toEqual([
    false,
    true,
    true,
    true,
    false,
  ])
  expect(registry.statistics()).toMatchObject([
    { name: 'slow', calls: 2, errors: 2, lastError: 'no answer within 5 ms' },
  ])
  expect([registry.unregister(id), registry.unregister(id), registry.list()]).toEqual([true, false, []])
})

test('a refusal stands though it is long or badly put, and an allow does not', async () => {
  const answerTo = (returned) => {
    const { registry, executor } = make()
    registry.register('PreRead', () => returned)
    return executor.preRead('a')
  }
  expect((await answerTo({ verdict: 'deny', reason: 'x'.repeat(1e6) })).reason).toMatch(/^x{2000}\n…\nx{6000}$/)
  expect(await answerTo({ verdict: 'ask', reason: 'Sure?', decision: 'block' })).toMatchObject({
    verdict: 'ask',
    reason: expect.stringMatching(/^Sure\? .*"decision"/),
  })
  expect(await answerTo({ success: false, reason: 7 })).toMatchObject({
    verdict: 'deny',
    reason: expect.stringContaining('must be text'),
  })
  expect(await answerTo({ verdict: 'allow', updatedInput: {} })).toMatchObject({ verdict: 'pass', success: false })
})

test.each([
  [{ success: true, data: 1, took: 2 }, { success: true }],
  [{ data: { count: 1 } }, { success: true }],
  [
    { context: 'Mind the gap.', data: 1 },
    { success: true, context: ['Mind the gap.'] },
  ],
  [
    { verdict: 'allow', score: 1 },
    { success: true, verdict: 'allow' },
  ],
  [
    { verdict: 'deny', reason: 'No.', score: 1 },
    { success: false, reason: 'No.' },
  ],
  [
    { success: false, error: 'No.' },
    { verdict: 'deny', reason: 'No.' },
  ],
  [
    { success: false, error: new Error('No.') },
    { verdict: 'deny', reason: 'No.' },
  ],
  [
    { verdict: 'ask', message: 'Sure?' },
    { verdict: 'ask', reason: 'Sure?' },
  ],
  [
    { success: true, verdict: 'allow', updatedInput: {} },
    { success: false, verdict: 'pass' },
  ],
  [{ verdcit: 'deny', data: 1 }, { success: false }],
])('an answer with fields of its own: %o', async (returned, expected) => {
  const { registry, executor } = make()
  registry.register('PreRead', () => returned)
  expect(await executor.preRead('a')).toMatchObject(expected)
})

test('an event with no input still runs its handlers, and a misspelt one is no success', async () => {
  const { registry, executor } = make()
  registry.register('SessionStart', () => ({ success: false }))
  expect(await executor.execute('SessionStart')).toMatchObject({ verdict: 'deny' })
  await expect(executor.execute('SesionStart', {})).rejects.toThrow('no event named SesionStart')
})

test('a wrong event, handler or priority is refused at once', () => {
  const { registry } = make()
  expect(() => registry.register('PreEdt', () => {})).toThrow('no event named PreEdt')
  expect(() => registry.register('PreEdit', undefined)).toThrow('must be a function')
  expect(() => registry.register('PreEdit', () => {}, { name: 'x' })).toThrow('must be a number')
})

test('whatever the order, the strictest answer wins, and an allow never outlives a failure', async () => {
  const answers = {
    allow: { verdict: 'allow' },
    ask: { verdict: 'ask' },
    deny: { success: false },
    none: undefined,
    wrong: 'deny',
  }
  const handlers = fc.array(
    fc.tuple(fc.constantFrom(...Object.keys(answers), 'throws'), fc.integer({ min: 2, max: 5 })),
  )
  const property = fc.asyncProperty(handlers, async (drawn) => {
    const { registry, executor } = make()
    for (const [kind, priority] of drawn) {
      registry.register(
        'PreRead',
        () => (kind === 'throws' ? Promise.reject(new Error('Oops')) : answers[kind]),
        priority,
      )
    }
    const kinds = drawn.map(([kind]) => kind)
    const failed = kinds.includes('throws') || kinds.includes('wrong')
    const verdict = ['deny', 'ask', ...(failed ? [] : ['allow'])].find((kind) => kinds.includes(kind)) ?? 'pass'
    expect(await executor.preRead('a')).toMatchObject({
      verdict,
      success: !failed && ['allow', 'pass'].includes(verdict),
    })
  })
  await fc.assert(property, { seed: 5 })
})
