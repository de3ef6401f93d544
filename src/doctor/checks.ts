import { loadSettings } from '../config/load.ts'
import { statOf } from '../config/sources.ts'
import type { Locations } from '../core/locations.ts'
import { messageOf, plural } from '../core/text.ts'
import { membershipPath } from '../crew/team/membership.ts'
import { callDaemon } from '../daemon/client.ts'
import { ensureDaemon } from '../daemon/control.ts'
import { logPath } from '../daemon/launch.ts'
import type { DaemonStatus } from '../daemon/status.ts'
import type { Problem } from '../hosts/install/installer.ts'
import { quote } from '../hosts/quote.ts'
import { credentialsPath } from '../jev/credentials.ts'
import { findHang } from './hang.ts'

export interface Check {
  name: string
  /** How things stand, in a line. */
  summary: string
  problems: Problem[]
}

const OTHERS_ANY = 0o077
const OTHERS_WRITE = 0o022
const PREPARE_WITHIN_MS = 20_000

/** Whoever can write the config or hooks can run code as the user. The rest holds the user's commands and keys. */
export function checkPermissions(locations: Locations): Check {
  const { config, state, socketFolder } = locations
  const { sources } = loadSettings(locations)
  const limits = new Map([
    ...[config, ...sources.map(({ path }) => path)].map((path) => [path, OTHERS_WRITE] as const),
    ...[state, socketFolder, credentialsPath(locations), membershipPath(locations)].map(
      (path) => [path, OTHERS_ANY] as const,
    ),
  ])
  const problems = [...limits].flatMap(([path, forbidden]): Problem[] => {
    const stats = statOf(path)
    if (!stats) return []
    if (stats.uid !== process.getuid?.() && stats.uid !== 0) {
      return [{ problem: `${path} belongs to another user.`, fix: `Run: sudo chown "$USER" ${quote(path)}` }]
    }
    // Many systems give each user a group of their own, and let it write.
    const ownGroup = forbidden === OTHERS_WRITE && stats.gid === stats.uid ? 0o070 : 0
    if (!(stats.mode & forbidden & ~ownGroup)) return []
    const privateMode = stats.isDirectory() ? '700' : '600'
    const [what, mode] = forbidden === OTHERS_ANY ? ['open to', privateMode] : ['writable by', 'go-w']
    return [{ problem: `${path} is ${what} other users.`, fix: `Run: chmod ${mode} ${quote(path)}` }]
  })
  return { name: 'permissions', summary: "Gaffer's files are yours alone.", problems }
}

export function checkConfig(locations: Locations, root: string): Check {
  const { problems, ignored, rules, hookFiles } = loadSettings(locations, root)
  const hooks = hookFiles.user.length + hookFiles.project.length
  return {
    name: 'config',
    summary: `${plural(rules.length, 'guard rule')} and ${plural(hooks, 'hook file')} apply in ${root}.`,
    problems: [
      ...problems.map((problem) => ({ problem, fix: 'Put that right. Until then nothing is allowed.' })),
      ...ignored.map((problem) => ({
        problem,
        fix: problem.includes('gaffer trust')
          ? 'Read it, then run `gaffer trust`.'
          : 'Move it to your own config.toml.',
      })),
    ],
  }
}

/** The daemon, and then each of its features as it reports itself. */
export async function checkDaemon(locations: Locations, root: string): Promise<{ answers: boolean; checks: Check[] }> {
  try {
    await ensureDaemon(locations)
    // Hooks load at a project's first event, and until then none can be seen to fail.
    await callDaemon(locations, 'hooks.list', { root }, { timeoutMs: PREPARE_WITHIN_MS })
    const { daemon, features } = await callDaemon<DaemonStatus>(locations, 'status')
    const journal = {
      problem: `The journal can't be written. ${daemon.journal_problem}`,
      fix: `Free some space, and check ${locations.state}.`,
    }
    const checks = [
      {
        name: 'daemon',
        summary: `${daemon.version}, pid ${daemon.pid}.`,
        problems: daemon.journal_problem ? [journal] : [],
      },
      ...Object.entries(features).map(([name, { summary, problems = [] }]) => ({ name, summary, problems })),
    ]
    return { answers: true, checks }
  } catch (error) {
    const fix = `Run \`gaffer daemon stop\`, then \`gaffer daemon run\` to see why. Its log is ${logPath(locations)}.`
    const problem = (await findHang(locations)) ?? { problem: messageOf(error), fix }
    return { answers: false, checks: [{ name: 'daemon', summary: 'It does not answer.', problems: [problem] }] }
  }
}
