import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { callDaemon } from '../../src/daemon/client.ts'
import { stopDaemon } from '../../src/daemon/control.ts'
import { packageRoot, userLocations } from '../../src/system/installation.ts'

export const ROOT = packageRoot()
export const CLI = join(ROOT, 'dist/gaffer.cjs')
const REMOVAL_TRIES = 20

/** A home folder with a git project in it, and an environment built from nothing. Tests get one from `scratch()`. */
export class Scratch {
  home
  project
  env
  locations
  #cleanups = []

  /** `parent` is not the temporary folder, where the guard is rightly more lenient. */
  constructor({ parent = join(ROOT, '.cache/scratch'), gafferHome = '.gaffer' } = {}) {
    mkdirSync(parent, { recursive: true })
    this.home = realpathSync(mkdtempSync(join(parent, 'h')))
    this.project = join(this.home, 'project')
    this.env = {
      PATH: [join(ROOT, 'node_modules/.bin'), dirname(process.execPath), '/usr/local/bin:/usr/bin:/bin'].join(':'),
      HOME: this.home,
      GAFFER_HOME: join(this.home, gafferHome),
      // Keeps git from finding the checkout that the scratch folder lies in.
      GIT_CEILING_DIRECTORIES: parent,
      npm_config_update_notifier: 'false',
    }
    this.locations = userLocations(this.env)
    this.write('README.md', '# A project\n')
    this.write(join(this.home, '.gitconfig'), '[user]\nname = dev\nemail = dev@example.com\n')
    this.git('init', '-q', '-b', 'main')
    this.commit()
  }

  /** Writes a file; a relative path is in the project. */
  write(path, content = 'content\n', mode = 0o644) {
    const file = resolve(this.project, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode })
    return file
  }

  /** Writes the user's `config.toml`. */
  configure(toml) {
    return this.write(join(this.locations.config, 'config.toml'), toml)
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.project, env: this.env, encoding: 'utf8' })
  }

  commit() {
    this.git('add', '-A')
    this.git('commit', '-q', '--allow-empty', '-m', 'Save')
  }

  /** Starts a program in the project. It is killed at the end if it is still running. */
  spawn(program, args, { env = {}, cwd = this.project } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env } })
    child.stdin.on('error', () => {})
    this.defer(async () => {
      if (child.exitCode === null && child.signalCode === null && child.kill('SIGKILL')) await once(child, 'exit')
    })
    return child
  }

  async run(program, args, { input = '', ...options } = {}) {
    const child = this.spawn(program, args, options)
    child.stdin.end(input)
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return { status, stdout, stderr }
  }

  /** Runs the built command. */
  gaffer(args, options = {}) {
    return this.run(process.execPath, [CLI, ...args], options)
  }

  /** Runs the built command with `--json`, and throws when it fails. */
  async json(...args) {
    const { status, stdout, stderr } = await this.gaffer([...args, '--json'])
    if (status !== 0) throw new Error(`gaffer ${args.join(' ')} failed: ${stderr}`)
    return JSON.parse(stdout)
  }

  /** Resolves with the daemon's pid. */
  async startDaemon() {
    return (await this.json('daemon', 'start')).pid
  }

  /** Makes one of the daemon's calls. */
  call(name, body = {}, options = {}) {
    return callDaemon(this.locations, name, body, { timeoutMs: 30_000, ...options })
  }

  /** Adds to what `remove` does. The last added is done first. */
  defer(cleanup) {
    this.#cleanups.push(cleanup)
  }

  async remove() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup()
    // A client that is still dying may write a last file, or start a last daemon.
    for (let triesLeft = REMOVAL_TRIES; existsSync(this.home); triesLeft--) {
      try {
        await stopDaemon(this.locations)
        for (const folder of [this.locations.socketFolder, this.home]) rmSync(folder, { recursive: true, force: true })
      } catch (error) {
        if (triesLeft === 0) throw error
        await sleep(200)
      }
    }
  }
}
