import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../test/support/fixtures.ts'
import { parseLayer } from './layer.ts'
import { MAX_PROJECTS, watchSettings } from './live.ts'
import { loadSettings } from './load.ts'

const rule = (verdict, program) => `[[rules]]\nverdict = "${verdict}"\nprogram = "${program}"\n`
const rulesOf = ({ rules }) => rules.map(({ verdict, program }) => `${verdict} ${program}`)
const load = (s) => loadSettings(s.locations, s.project)
const layerOf = (text) => parseLayer('config.toml', Buffer.from(text))

describe('a config file', () => {
  it('may be missing', () => {
    expect(load(scratch())).toMatchObject({ problems: [], rules: [], config: { daemon: { idle_seconds: 1800 } } })
  })

  it('reads the same with a byte-order mark and CRLF', () => {
    const text = `# é\n${rule('deny', 'a')}\n${rule('allow', 'b')}`
    expect(layerOf(`\ufeff${text.replaceAll('\n', '\r\n')}`).rules).toEqual(layerOf(text).rules)
    expect(layerOf(text).rules.map(({ origin }) => origin)).toEqual(['config.toml:2', 'config.toml:6'])
  })

  it.each([
    ['[daemon]\n\nidle_second = 1', ':3: Unknown key "daemon.idle_second"'],
    ['# [x]\n[deamon]', ':2: Unknown key "deamon"'],
    ['\njev."daily_usd" = "1"', ':2: jev.daily_usd: Expected number, received string'],
    ['\n[jev]\nallow_up_to = 0.9', ':2: jev: allow_up_to must be below ask_from'],
    [
      `${rule('ask', 'a')}message = """\n[[rules]]\nx = "]"\n"""\n[[rules]]\nprogram = "b"`,
      ':8: rules.verdict: Missing',
    ],
    ['rules = [\n{verdict = "ask", program = "a"},\n{verdict = "ask"},\n]', ':3: rules: A rule needs a program'],
    ['[rules]\nverdict = "deny"', ':1: rules: Expected array'],
    ['a = 1\nb = oops', ':2: Invalid TOML'],
    ['[__proto__]\nx = 1', ':1: Invalid TOML'],
    [`a = ${'['.repeat(10_000)}`, ':1: Invalid TOML'],
    [Buffer.from('\ufeff[daemon]', 'utf16le'), ': Not UTF-8'],
  ])('names the line of mistake %#', (text, problem) => {
    expect(layerOf(text).problems).toEqual([expect.stringContaining(`config.toml${problem}`)])
  })

  it('keeps its ask and deny rules beside any mistake, and loses its allow rules', () => {
    const s = scratch()
    const junk = fc.oneof(
      fc.string(),
      fc.constantFrom('"""', '[[rules]]', 'x = [', "[[rules]]\nverdict = 'allow'\nprogram = 1"),
    )
    fc.assert(
      fc.property(junk, (text) => {
        s.configure(`${rule('deny', 'a')}${rule('allow', 'b')}[oops]\n${text}\n${rule('ask', 'c')}`)
        expect(rulesOf(load(s))).toEqual(['deny a', 'ask c'])
      }),
      { seed: 3, numRuns: 200 },
    )
  })

  it.each(['jev.daily_usd = "0.1"', 'jev.daily_usd = 0,1', 'jev.daily_ud = 0.1'])('spends nothing on %s', (toml) => {
    const s = scratch()
    s.configure(toml)
    expect(load(s).config.jev.daily_usd).toBe(0)
  })

  it('is read in linear time however deep its keys', () => {
    const keys = Array.from({ length: 20_000 }, (_, index) => `k${index} = 1`)
    expect(layerOf(`[${'a.'.repeat(10_000)}a]\n${keys.join('\n')}`).problems).toEqual([
      'config.toml:1: Unknown key "a"',
    ])
  })

  it('is right in each example of the docs', () => {
    const pages = ['config', 'jev', 'finish-check'].map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
    const examples = [...pages.join('').matchAll(/```toml\n(.*?)```/gs)]
    expect(examples.length).toBeGreaterThan(2)
    for (const [, example] of examples) expect(layerOf(example).problems).toEqual([])
  })
})

describe('a project', () => {
  const CONFIG = `[jev]\ndaily_usd = 99\n[finish]\nenabled = false\n${rule('allow', 'a')}${rule('deny', 'b')}`

  function project() {
    const s = scratch()
    s.write('.gaffer/config.toml', CONFIG)
    s.write('.gaffer/hooks/check.ts')
    s.write('.gaffer/hooks/lib/shared.ts')
    return s
  }

  it('can only tighten until it is trusted, and never sets what belongs to the machine', async () => {
    const s = project()
    expect(rulesOf(load(s))).toEqual(['deny b'])
    expect(load(s)).toMatchObject({ trusted: false, problems: [], hookFiles: { project: [] } })
    expect(load(s).config).toEqual(loadSettings(s.locations).config)
    expect(load(s).ignored).toHaveLength(4)

    const { files } = await s.json('trust')
    expect(files.map(({ path }) => path)).toEqual(['config.toml', 'hooks/check.ts', 'hooks/lib/shared.ts'])
    expect(rulesOf(load(s))).toEqual(['allow a', 'deny b'])
    expect(load(s)).toMatchObject({
      config: { finish: { enabled: false }, jev: { daily_usd: 1 } },
      hookFiles: { project: [join(s.project, '.gaffer/hooks/check.ts')] },
      ignored: [expect.stringContaining('config.toml:1: [jev] is ignored')],
    })

    expect(await s.json('trust', '--revoke')).toMatchObject({ revoked: true })
    expect(load(s).trusted).toBe(false)
  })

  it.each([
    ['a changed byte', (s) => s.write('.gaffer/hooks/lib/shared.ts', 'Content\n')],
    ['a new file', (s) => s.write('.gaffer/.hidden')],
    ['a removed file', (s) => rmSync(join(s.project, '.gaffer/hooks/check.ts'))],
    ['a change behind a link', (s) => s.write('linked.ts', 'other')],
  ])('loses its trust by %s', async (_, change) => {
    const s = project()
    symlinkSync(s.write('linked.ts'), join(s.project, '.gaffer/hooks/linked.ts'))
    await s.json('trust')
    expect(load(s).trusted).toBe(true)
    change(s)
    expect(load(s)).toMatchObject({ trusted: false, hookFiles: { project: [] } })
    expect(rulesOf(load(s))).toEqual(['deny b'])
  })

  it('is trusted from a subfolder, and a copy elsewhere is not', async () => {
    const s = project()
    const { stdout } = await s.gaffer(['trust'], { cwd: join(s.write('src/deep/a.ts'), '..') })
    expect(stdout).toMatch(/hooks\/check.ts +[0-9a-f]{12} +new/)
    renameSync(s.project, `${s.project} é`)
    expect(loadSettings(s.locations, `${s.project} é`).trusted).toBe(false)
  })

  it.each([
    ['is huge', (s) => s.write('.gaffer/config.toml', '#'.repeat(1e6)), 'Larger than 256 KB'],
    ['is a pipe', (s) => execFileSync('mkfifo', [join(s.project, '.gaffer/config.toml')]), 'Not a regular file'],
  ])('whose config %s hurts nobody else', (_, make, problem) => {
    const s = scratch()
    mkdirSync(join(s.project, '.gaffer'))
    make(s)
    expect(load(s).problems).toEqual([expect.stringContaining(problem)])
    expect(loadSettings(s.locations).problems).toEqual([])
  })

  it('with too much to pin is refused', async () => {
    const s = project()
    for (let count = 0; count < 200; count++) s.write(`.gaffer/data/${count}`)
    expect(await s.gaffer(['trust'])).toMatchObject({ status: 1, stderr: expect.stringContaining('more than 200') })
  })
})

describe('live settings', () => {
  function watched() {
    const s = scratch()
    const live = watchSettings(s.locations)
    onTestFinished(() => live.close())
    // Only a change that was announced is seen here.
    const told = { settings: live.for(s.project) }
    live.onChange(() => {
      told.settings = live.for(s.project)
    })
    return { s, live, told, rules: () => rulesOf(told.settings) }
  }

  it('follow folders that appear, saves by renaming, links, hooks and trust', async () => {
    const { s, live, told, rules } = watched()
    expect(live.for(s.project)).toBe(told.settings)
    const path = s.configure(rule('deny', 'a'))
    await expect.poll(rules).toEqual(['deny a'])
    renameSync(s.write(`${path}~`, rule('deny', 'b')), path)
    await expect.poll(rules).toEqual(['deny b'])

    rmSync(s.locations.config, { recursive: true })
    await expect.poll(rules).toEqual([])
    mkdirSync(s.locations.config)
    symlinkSync(s.write('../dotfiles/gaffer.toml', rule('deny', 'c')), path)
    await expect.poll(rules).toEqual(['deny c'])
    s.write('../dotfiles/gaffer.toml', '')
    await expect.poll(rules).toEqual([])

    const hook = s.write(join(s.locations.config, 'hooks/mine.ts'))
    await expect.poll(() => told.settings.hookFiles.user).toEqual([hook])
    s.write('.gaffer/config.toml', rule('allow', 'd'))
    await s.json('trust')
    await expect.poll(rules).toEqual(['allow d'])
    s.write('.gaffer/extra')
    await expect.poll(rules).toEqual([])
  })

  it('keep the last good rules and values through a mistake, also for a new project', async () => {
    const { s, live, told, rules } = watched()
    s.configure(`jev.daily_usd = 0.1\n${rule('deny', 'a')}${rule('allow', 'b')}`)
    await expect.poll(rules).toEqual(['deny a', 'allow b'])
    for (const broken of ['[[rules]\nverdict =', `jev.daily_usd = "0.2"\n${rule('dney', 'a')}`]) {
      const before = told.settings.problems
      s.configure(broken)
      await expect.poll(() => told.settings.problems).not.toEqual(before)
      for (const settings of [told.settings, live.for(join(s.home, `other${broken.length}`))]) {
        expect(rulesOf(settings)).toEqual(['deny a'])
        expect(settings.config.jev.daily_usd).toBe(0.1)
      }
    }
    s.configure('')
    await expect.poll(rules).toEqual([])
  })

  it('forget the project that was used longest ago', () => {
    const { s, live, told } = watched()
    for (let count = 0; count < MAX_PROJECTS; count++) live.for(join(s.home, `p${count}`))
    expect(live.for(s.project)).not.toBe(told.settings)
  })
})
