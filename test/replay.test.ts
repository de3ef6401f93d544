import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { MAX_LINE_BYTES } from '../src/replay/lines.ts'
import { openClaude, runClaude } from './support/claude.ts'
import { scratch } from './support/fixtures.ts'
import { bash, say, tool } from './support/model.ts'
import { CLI, Scratch } from './support/scratch.ts'
import { learnTranscript } from './support/transcripts.ts'

const subagent = tool('Agent', { description: 'Look', prompt: 'Look around.', run_in_background: false })

/** Opens the client with a person who approves each prompt, or refuses those that mention `refuse`. */
async function withPerson(s, script, refuse = 'nothing at all') {
  const window = await openClaude(s, { plugins: [], script, args: ['--permission-prompt-tool', 'stdio'] })
  createInterface({ input: window.child.stdout }).on('line', (line) => {
    const { type, request_id, request } = JSON.parse(line)
    if (type !== 'control_request') return
    const answer = line.includes(refuse)
      ? { behavior: 'deny', message: 'No.' }
      : { behavior: 'allow', updatedInput: request.input }
    const response = { subtype: 'success', request_id, response: answer }
    window.child.stdin.write(`${JSON.stringify({ type: 'control_response', response })}\n`)
  })
  await window.turn('Go on.')
  await window.close()
}

describe('on what the real client wrote', () => {
  test("reads the user's own transcripts, with subagents, and counts a forked past once", async () => {
    const s = scratch()
    s.write('notes/draft.md')
    // Nobody can approve them, so the client refuses the last two.
    const script = [bash('ls'), subagent, bash('pwd'), say('Seen.'), bash('frobnicate all'), bash('rm -r notes')]
    const first = await runClaude(s, { plugins: [], script })
    await runClaude(s, { plugins: [], script: [bash('ls -a')], args: ['--resume', first.id, '--fork-session'] })

    const report = await s.json('replay')
    expect(report).toMatchObject({ files: 3, damaged_lines: 0, missing_projects: 0 })
    expect(report.commands).toEqual({ total: 5, allowed: 3, stopped: 1, left: 1, withheld: 0 })
    expect(report.stopped).toMatchObject([{ verdict: 'ask', subject: 'rm -r notes', cwd: s.project }])
    expect(report.left).toMatchObject([{ command: 'frobnicate all', kind: 'unknown', count: 1 }])
    expect(existsSync(s.locations.state)).toBe(false)

    const { stdout, stderr } = await s.gaffer(['replay'])
    expect(stdout).toMatch(/Allowed +3 +60\.0%/)
    expect(stdout).toContain("Judged by today's disk")
    expect(stderr).toBe('')
  })

  test('gives a subagent the mode that its conversation had at the time', async () => {
    const s = scratch()
    const script = [subagent, bash('pwd'), say('Seen.'), say('Done.'), bash('ls'), bash('ls -a')]
    const window = await openClaude(s, { plugins: [], mode: 'dontAsk', script })
    await window.turn('Look.')
    window.control({ subtype: 'set_permission_mode', mode: 'default' })
    await window.turn('Again.')
    await window.close()
    expect((await s.json('replay')).commands).toMatchObject({ total: 3, allowed: 2, withheld: 1 })
  })

  test('follows a plan approved in mid-turn, and counts the prompts that a person answered', async () => {
    const s = scratch()
    s.write('package.json', { scripts: { test: 'true' } })
    const writePlan = (request) => {
      const [name] = JSON.stringify(request).match(/\.claude\/plans\/[\w-]+\.md/)
      return tool('Write', { file_path: join(s.home, name), content: 'Test it.' })
    }
    const planning = [tool('EnterPlanMode', {}), bash('ls'), writePlan, tool('ExitPlanMode', {})]
    await withPerson(s, [...planning, bash('npm test'), bash('npm test -- slow'), bash('frobnicate')], '-- slow')

    const { commands, prompts } = await s.json('replay')
    expect(commands).toMatchObject({ total: 4, allowed: 2, left: 1, withheld: 1 })
    expect(prompts).toEqual({ answered: 3, saved: 1, refused_but_allowed: 1 })
  })
})

describe('on lines in its image', () => {
  const s = new Scratch()
  const made = {}
  let count = 0
  beforeAll(async () => void Object.assign(made, await learnTranscript(s)))
  afterAll(() => s.remove())

  const save = (...lines) => s.write(join(s.home, `café logs/${count++}/a.jsonl`), lines.join(''))
  const thrice = (command, fields) => [1, 2, 3].map(() => made.call(command, fields)).join('')

  test('counts and skips damaged and oversized lines, and reads on', async () => {
    const torn = made.call('pwd').slice(0, 200)
    const damaged = [`${torn}\n`, 'null\n', '\0\0\0\n', '{"type":"assistant","message":7}\n']
    const path = save(
      made.call('ls'),
      ...damaged,
      '\n',
      made.prompt('x'.repeat(3 * MAX_LINE_BYTES)),
      made.call('ls'),
      torn,
    )
    expect(await s.json('replay', path)).toMatchObject({
      damaged_lines: 5,
      oversized_lines: 1,
      commands: { allowed: 2 },
    })
    expect((await s.gaffer(['replay', path])).stdout).toContain('Skipped 5 damaged lines.')
  })

  test('reads a file with a byte-order mark and CRLF, once however often it is named', async () => {
    const path = save('\uFEFF', made.call('ls').replaceAll('\n', '\r\n'))
    expect(await s.json('replay', path, join(path, '..'))).toMatchObject({
      files: 1,
      damaged_lines: 0,
      commands: { total: 1 },
    })
  })

  test('masks secrets and disarms control characters', async () => {
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`
    const path = save(thrice(`frobnicate --token ${token}`), made.call(`rm -rf ~ # ${token} \x1b[2J`), thrice(token))
    for (const format of [[], ['--json']]) {
      const { stdout } = await s.gaffer(['replay', path, ...format])
      expect(stdout).toContain('[masked')
      expect(stdout).not.toContain(token.slice(0, 12))
      expect(stdout).not.toContain('\x1b')
    }
  })

  test('counts file tools apart, and says when a project has gone', async () => {
    const read = (file_path) => made.call('', { name: 'Read', input: { file_path } })
    const elsewhere = made.call('ls', { sessionId: 'other', cwd: join(s.home, 'gone') })
    const report = await s.json(
      'replay',
      save(read(join(s.project, 'README.md')), read(join(s.home, '.ssh/id_ed25519')), elsewhere),
    )
    expect(report).toMatchObject({ file_calls: { total: 2, stopped: 1 }, missing_projects: 1 })
  })

  test('offers no rule for what is reserved, rare, refused or open-ended', async () => {
    const refusal = { permissionDecision: { decision: 'reject', source: 'user_reject' } }
    const commands = [
      'git push',
      'sudo frobnicate all',
      'python3 -c "go()"',
      'node',
      'frobnicate deploy',
      'acme db',
      'acme db push',
    ]
    const path = save(...commands.map((command) => thrice(command)), made.call('rare'), thrice('unwanted', refusal))
    const { left, rules } = await s.json('replay', path, '--limit', '20')
    expect(left).toContainEqual(expect.objectContaining({ command: 'git push', kind: 'reserved', count: 3 }))
    expect(left).toContainEqual(expect.objectContaining({ command: 'unwanted', refused: 3 }))
    expect(rules).toEqual([])
  })

  test('offers rules that, pasted into the config, allow those commands and no reserved one', async () => {
    const commands = [
      'acme check src/a.ts | tail -5',
      'python3 tools/gen.py --fast',
      'git -c a=b frobnicate',
      'git push',
    ]
    const path = save(...commands.map((command) => thrice(command)))
    const { stdout } = await s.gaffer(['replay', path])
    const { rules } = await s.json('replay', path)
    expect(rules.map(({ rule }) => [rule.program, ...rule.args])).toEqual([
      ['acme', 'check'],
      ['python3', 'tools/gen.py'],
    ])

    const config = s.configure(stdout.slice(stdout.indexOf('# Used'), stdout.indexOf('Judged by')))
    onTestFinished(() => rmSync(config))
    expect(await s.json('replay', path)).toMatchObject({
      commands: { allowed: 6, left: 6 },
      rules: [],
      config_problems: [],
    })
  })

  test("judges each path by git's state today, from one status", async () => {
    s.write('src/saved.ts')
    s.write('src/changed.ts')
    s.commit()
    s.write('src/changed.ts', 'changed')
    s.write('src/new.ts')
    const removals = ['saved', 'changed', 'new'].map((name) => `rm src/${name}.ts`)
    const path = save(
      made.prompt('Tidy.', { permissionMode: 'acceptEdits' }),
      ...removals.map((command) => made.call(command)),
    )
    const trace = join(s.home, 'git.log')
    const { stdout } = await s.gaffer(['replay', '--json', path], { env: { GIT_TRACE: trace } })
    expect(JSON.parse(stdout)).toMatchObject({
      commands: { allowed: 1 },
      stopped: removals.slice(1).map((subject) => ({ subject })),
    })
    expect(readFileSync(trace, 'utf8').match(/git status/g)).toHaveLength(1)
  })

  test('draws a progress bar on a terminal', async ({ skip }) => {
    skip(process.platform !== 'linux', "Needs util-linux's `script`.")
    const log = join(s.home, 'terminal.log')
    const env = {
      NODE: process.execPath,
      CLI,
      FILE: save(made.call('ls')),
    }
    await s.run('script', ['-qec', '"$NODE" "$CLI" replay "$FILE" > /dev/null', log], { env })
    expect(readFileSync(log, 'utf8')).toMatch(/█+ 100%/)
  })
})

test('says what is wrong with a path, and where it looked', async () => {
  const s = scratch()
  expect(await s.gaffer(['replay', 'nowhere'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no file or folder nowhere'),
  })
  const { status, stdout } = await s.gaffer(['replay'], { env: { CLAUDE_CONFIG_DIR: join(s.home, 'moved') } })
  expect([status, stdout]).toEqual([0, expect.stringContaining(`no transcripts in ${s.home}/moved/projects`)])
})
