import { describe, expect, test } from 'vitest'
import { openClaude, runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { startJevServer } from './support/jev-server.ts'
import { bash, say, tool } from './support/model.ts'

const EASY = 'Correct the spelling of the title in the README file'
const HARD = 'Find out why replicas diverge under load, and redesign the protocol'

async function routed(config = '', script = {}) {
  const home = scratch()
  const jev = await startJevServer({
    answers: (name, { state }) =>
      name === 'tier' ? (state.task === HARD ? 'fable' : { haiku: 0.95, sonnet: 0.05 }) : undefined,
    ...script,
  })
  home.defer(() => jev.close())
  jev.logIn(home.locations)
  home.configure(`[router]\nenabled = true\n${config}`)
  await home.startDaemon()
  return { home, jev }
}

const tiersOf = ({ model }) => model.requests.map((request) => request.model.split('-')[1])
const routerQuestions = (jev) => jev.requests.filter(({ questions }) => questions.tier)

describe('in the real client', () => {
  test('an easy prompt runs on a small model for the whole turn, and the saving is reported', async () => {
    const { home, jev } = await routed()
    const window = await runClaude(home, { prompt: EASY, script: [bash('ls'), bash('pwd')] })

    expect(tiersOf(window)).toEqual(['haiku', 'haiku', 'haiku'])
    expect(window.logs).toEqual([expect.stringContaining('Router: haiku for this turn: Jev says haiku (0.95)')])
    expect(routerQuestions(jev).map(({ questions }) => Object.keys(questions.tier.criteria))).toEqual([
      ['haiku', 'sonnet', 'opus', 'fable'],
    ])
    const { router } = await home.json('status')
    expect(router).toMatchObject({ turns: 1, moved: 1, recent: [{ own: 'opus', tier: 'haiku', outcome: 'answered' }] })
    expect(router.saved_usd).toBeGreaterThan(0)
  })

  test('a terse follow-up keeps the tier unasked, and a harder prompt goes back up, but not above the own model', async () => {
    const { home, jev } = await routed()
    const window = await openClaude(home)
    for (const prompt of [EASY, 'yes, go on', HARD]) await window.turn(prompt)

    expect(tiersOf(window)).toEqual(['haiku', 'haiku', 'opus'])
    expect(routerQuestions(jev)).toHaveLength(2)
    expect(window.logs).toHaveLength(2)
  })

  test('a raised ceiling lets a hard prompt go above the own model', async () => {
    const { home } = await routed('ceiling = "opus"')
    expect(tiersOf(await runClaude(home, { prompt: HARD, args: ['--model', 'sonnet'] }))).toEqual(['opus'])
  })

  test('a long warm conversation stays, since its cache is worth more than the move', async () => {
    const { home } = await routed()
    const window = await openClaude(home)
    window.model.usage = { input_tokens: 5, cache_creation_input_tokens: 80_000, output_tokens: 10 }
    for (const prompt of [HARD, EASY]) await window.turn(prompt)

    expect(tiersOf(window)).toEqual(['opus', 'opus'])
    await expect.poll(async () => (await home.json('status')).router.recent[0].line).toContain('the lost cache')
    expect((await home.json('status')).router.saved_usd).toBeLessThan(0)
  })

  test('repeated failures hand the turn back to the own model', async () => {
    const { home } = await routed()
    const window = await runClaude(home, { prompt: EASY, script: [bash('ls no1'), bash('ls no2'), bash('ls no3')] })

    expect(tiersOf(window)).toEqual(['haiku', 'haiku', 'haiku', 'opus'])
    expect(window.logs.at(-1)).toContain('3 tool calls in a row failed')
    expect((await home.json('status')).router.recent[0].outcome).toBe('failed')
  })

  test('a subagent is routed, unless its model is named', async () => {
    const { home } = await routed()
    const launch = (named) => tool('Agent', { description: 'Tidy', prompt: EASY, run_in_background: false, ...named })
    const window = await runClaude(home, {
      prompt: HARD,
      script: [launch(), say('Tidied.'), launch({ model: 'sonnet' }), say('Tidied.')],
    })

    expect(tiersOf(window)).toEqual(['opus', 'haiku', 'opus', 'sonnet', 'opus'])
  })

  test('a tier maps to the model that the config names', async () => {
    const { home } = await routed('[router.haiku]\nmodel = "claude-haiku-4-5"')
    expect((await runClaude(home, { prompt: EASY })).model.requests[0].model).toContain('claude-haiku-4-5')
  })

  test('the own model stands once the user has picked one', async () => {
    const { home } = await routed()
    const window = await openClaude(home)
    await window.turn(`Use Opus for this. ${EASY}`)
    window.control({ subtype: 'set_model', model: 'sonnet' })
    await expect.poll(() => window.records.some(({ type }) => type === 'control_response')).toBe(true)
    await window.turn(EASY)

    expect(tiersOf(window)).toEqual(['opus', 'sonnet'])
  })

  test.each([
    ['is not sure', { answers: { tier: { haiku: 0.7, sonnet: 0.3 } } }],
    ['is too slow', { delayMs: 1500 }],
    ['fails', { failure: { status: 529 } }],
  ])('the own model stands when Jev %s', async (_, script) => {
    const { home, jev } = await routed('', script)
    expect(tiersOf(await runClaude(home, { prompt: EASY }))).toEqual(['opus'])
    expect(routerQuestions(jev)).not.toEqual([])
  })

  test('no prompt leaves the machine until the router is enabled', async () => {
    const { home, jev } = await routed()
    home.configure('')
    expect(tiersOf(await runClaude(home, { prompt: EASY }))).toEqual(['opus'])
    expect(jev.requests).toEqual([])
  })
})
