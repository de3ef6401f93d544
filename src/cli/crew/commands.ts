import { type Command, InvalidArgumentError, Option } from 'commander'
import { HOSTS } from '../../core/events.ts'
import { LIMITS } from '../../crew/limits.ts'
import { TASK_STATUSES } from '../../crew/task-status.ts'
import { parseCount, parsePort, reporting } from '../declare.ts'

const DEFAULT_PORT = 8787

const crewConsole = (): Promise<typeof import('./console.ts')> => import('./console.ts')
const server = (): Promise<typeof import('./server.ts')> => import('./server.ts')

function parseLease(text: string): number {
  const seconds = parseCount(text)
  if (seconds > LIMITS.leaseSeconds) throw new InvalidArgumentError(`It may be at most ${LIMITS.leaseSeconds}, a day.`)
  return seconds
}

/** Declares `gaffer mcp` and `gaffer crew`. As in program.ts, a command's code is imported when it runs. */
export function describeCrew(program: Command): void {
  program
    .command('mcp')
    .description("serve the crew's tools to an MCP client, on stdio")
    .option('--binding <id>', 'a conversation id, for a client that sends none: the same id resumes the same window')
    .option('--codex-hooks', "take Codex's hook events too")
    .action(async (options) => (await import('../mcp.ts')).mcp(options))

  const crew = program.command('crew').description("see and message agent windows; run or join a team's server")
  describeConsole(crew)
  describeTeams(crew)
  reporting(crew, 'hook', "act for one window, from a host's command hook")
    .requiredOption('--binding <id>', "the host's conversation id")
    .requiredOption(
      '--event <event>',
      'session_start, prompt_submit, heartbeat, stop, session_end, status, call or watch',
    )
    .addOption(new Option('--host <host>', 'whose context format to print').choices(HOSTS))
    .option('--tool <name>', 'for call: whoami, read_messages, team_digest or heartbeat')
    .option('--args <json>', "for call: the tool's arguments")
    .option('--seconds <count>', 'for watch: when to give up (default: 4 hours)', parseCount)
    .action(async (options) => (await import('./hook.ts')).hook(options))
}

function describeConsole(crew: Command): void {
  reporting(crew, 'status', 'show windows, tasks and locks').action(async (options) =>
    (await crewConsole()).status(options),
  )
  reporting(crew, 'windows', 'list windows, and how each can be woken').action(async (options) =>
    (await crewConsole()).windows(options),
  )
  reporting(crew, 'post <to> <text...>', 'send a message to agent/window, agent or #channel').action(
    async (to, text, options) => (await crewConsole()).post(to, text, options),
  )
  reporting(crew, 'ask <to> <text...>', 'ask a question, and wait for the answer').action(async (to, text, options) =>
    (await crewConsole()).ask(to, text, options),
  )
  reporting(crew, 'reply', 'answer a message')
    .argument('<id>', "the message's id", parseCount)
    .argument('<text...>')
    .action(async (id, text, options) => (await crewConsole()).reply(id, text, options))
  reporting(crew, 'read [channel]', "read the console's unread mail, or a channel")
    .option('--latest', 'the newest messages, read or not')
    .action(async (channel, options) => (await crewConsole()).read(channel, options))
  reporting(crew, 'search <words...>', 'search messages').action(async (words, options) =>
    (await crewConsole()).search(words, options),
  )
  reporting(crew, 'tasks', 'list tasks')
    .addOption(new Option('--status <status>', 'all but the done when left out').choices(TASK_STATUSES))
    .action(async (options) => (await crewConsole()).tasks(options))
  reporting(crew, 'add-task <title...>', 'put a task on the board')
    .option('--key <key>', 'a short unique name')
    .option('--after <keys...>', 'tasks that must be done first')
    .action(async (title, options) => (await crewConsole()).addTask(title, options))
  reporting(crew, 'locks', 'list locks').action(async (options) => (await crewConsole()).locks(options))
  reporting(crew, 'lock <path>', 'keep windows from editing a file or folder')
    .option('--reason <text>', 'shown to whoever is stopped')
    .option('--seconds <count>', 'for how long (default: 300)', parseLease)
    .action(async (path, options) => (await crewConsole()).lock(path, options))
  reporting(crew, 'unlock <path>', "release one of the console's locks").action(async (path, options) =>
    (await crewConsole()).unlock(path, options),
  )
  reporting(crew, 'notes [key] [value...]', 'list notes, show one, or write one').action(async (key, value, options) =>
    (await crewConsole()).notes(key, value, options),
  )
  reporting(crew, 'call <tool> [args]', 'call any crew tool, with its arguments as JSON').action(
    async (tool, args, options) => (await crewConsole()).call(tool, args, options),
  )
}

function describeTeams(crew: Command): void {
  const onDatabase = (parent: Command, name: string, description: string): Command =>
    reporting(parent, name, description).addOption(
      new Option('--database <url>', 'a postgresql:// URL').env('GAFFER_CREW_DATABASE').makeOptionMandatory(),
    )

  reporting(crew, 'join <url>', "point this machine at a team's server; the token is asked for").action(
    async (url, options) => (await import('./join.ts')).join(url, options),
  )
  reporting(crew, 'leave', "go back to this machine's own crew").action(async (options) =>
    (await import('./join.ts')).leave(options),
  )

  onDatabase(crew, 'serve', "run a team's server")
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--port <port>', '0 picks a free one', parsePort, DEFAULT_PORT)
    .option('--rate <count>', 'calls a minute for each credential (default: 600)', parseCount)
    .action(async (options) => (await server()).serve(options))
  onDatabase(crew.command('team').description("manage a server's teams"), 'add <team>', 'add a team').action(
    async (team, options) => (await server()).addTeam(team, options),
  )
  onDatabase(
    crew.command('agent').description("manage a team's agents"),
    'add <team> <agent>',
    "add one person's agent",
  ).action(async (team, agent, options) => (await server()).addAgent(team, agent, options))

  const token = crew.command('token').description("manage agents' tokens")
  onDatabase(token, 'issue <team> <agent>', 'print a new token')
    .option('--label <name>', 'names the window that uses the token directly', 'console')
    .action(async (team, agent, options) => (await server()).issueToken(team, agent, options))
  onDatabase(token, 'list <team>', 'list tokens by id').action(async (team, options) =>
    (await server()).listTokens(team, options),
  )
  onDatabase(token, 'revoke <id>', 'revoke a token, and end its windows').action(async (id, options) =>
    (await server()).revokeToken(id, options),
  )
}
