import { Argument, Command, Option } from 'commander'
import { BUILD } from '../core/build.ts'
import { HOSTS } from '../core/events.ts'
import { messageOf, printable } from '../core/text.ts'
import { VERDICTS } from '../core/verdict.ts'
import { describeCrew } from './crew/commands.ts'
import { parseCount, parsePort, reporting } from './declare.ts'

/** Each command's code is imported only when it runs, so that none pays for another's start. */
function describeCommands(): Command {
  const program = new Command('gaffer').description('The foreman for coding agents').version(BUILD.version)
  program.enablePositionalOptions().showHelpAfterError('Run with --help to see the usage.')

  program
    .command('claude')
    .description('run Claude Code with Gaffer loaded, for that run only')
    .argument('[args...]', "Claude Code's own arguments")
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (args) => (await import('./claude.ts')).claude(args))

  reporting(program, 'install', 'wire Gaffer into your coding agents')
    .addArgument(new Argument('[host]', 'every one that is found when left out').choices(HOSTS))
    .option('--dry-run', 'show the changes, and make none')
    .option('--hooks', 'Claude Code: use settings hooks, where mods are not to be had')
    .option('--no-hooks', 'Claude Code: use the mod')
    .option('--auto-approve', "allow commands out of Codex's sandbox, and whatever Antigravity's mode")
    .option('--no-auto-approve', 'take that back')
    .action(async (host, options) => (await import('./install.ts')).install(host, options))

  reporting(program, 'uninstall', 'take out what `gaffer install` added')
    .addArgument(new Argument('[host]', 'all of them when left out').choices(HOSTS))
    .option('--dry-run', 'show the changes, and make none')
    .action(async (host, options) => (await import('./uninstall.ts')).uninstall(host, options))

  reporting(program, 'doctor', 'find what is broken, and say how to fix it').action(async (options) =>
    (await import('./doctor.ts')).doctor(options),
  )

  // Here for its help alone: the entry point runs it.
  program
    .command('hook')
    .description("answer one of a host's hook events, with its payload on stdin")
    .addOption(new Option('--host <host>', 'whose payload it is').choices(HOSTS))
    .option('--event <event>', "the host's own name for the event")
    .option('--auto-approve', 'as for `gaffer install`')
    .option('--rewake', "answer nothing, and be the crew's watcher, for an asyncRewake hook")

  reporting(program, 'check', "show the guard's verdict on a command, and run nothing")
    .argument('[command...]', 'in quotes')
    .option('--mode <mode>', 'the permission mode', 'default')
    .option('--jsonl', 'read {command, cwd?, mode?} lines, and print a decision for each')
    .action(async (words, options) => (await import('./load-check.ts')).check(words, options))

  reporting(program, 'log', 'list recent decisions')
    .option('-n, --limit <count>', 'how many', parseCount, 20)
    .addOption(new Option('--verdict <verdicts...>', 'only these verdicts').choices(VERDICTS))
    .option('--search <text>', 'only those whose command, path or reason holds this text')
    .action(async (options) => (await import('./log.ts')).log(options))

  reporting(program, 'why', 'explain a decision')
    .argument('[id]', 'from `gaffer log`; the latest decision when left out')
    .action(async (id, options) => (await import('./why.ts')).why(id, options))

  reporting(program, 'approve', 'let a refused command through')
    .argument('<id>', 'from the refusal')
    .option('--conversation', 'for the rest of that conversation, not just once')
    .action(async (id, options) => (await import('./approve.ts')).approve(id, options))

  reporting(program, 'status', 'show what is running').action(async (options) =>
    (await import('./status.ts')).status(options),
  )

  reporting(program, 'login', 'turn Jev on, with the key from TYPESAFE_API_KEY or a prompt')
    .option('--base-url <url>', 'a compatible server')
    .option('--model <name>', 'its model')
    .action(async (options) => (await import('./login.ts')).login(options))

  reporting(program, 'logout', 'forget the Jev key').action(async (options) =>
    (await import('./logout.ts')).logout(options),
  )

  reporting(program, 'trust', "let a project's .gaffer folder, as it is now, allow commands and run hooks")
    .argument('[folder]', 'the project; the current one when left out')
    .option('--revoke', 'take the trust back')
    .action(async (folder, options) => (await import('./trust.ts')).trust(folder, options))

  reporting(program, 'replay', 'show what Gaffer would have done in past Claude Code conversations')
    .argument('[paths...]', 'transcripts, or folders of them; your own when left out')
    .option('-n, --limit <count>', 'how many rows in each list', parseCount, 10)
    .action(async (paths, options) => (await import('./replay.ts')).replay(paths, options))

  const workers = program.command('workers').description('background checks of the machine and the project')
  const inProject = (name: string, description: string): Command =>
    reporting(workers, name, description).option('--project <folder>', 'the current project when left out')
  inProject('list', 'say what each worker last found').action(async (options) =>
    (await import('./workers.ts')).list(options),
  )
  inProject('show', "show a worker's saved output")
    .argument('<name>', 'from `gaffer workers list`')
    .action(async (name, options) => (await import('./workers.ts')).show(name, options))
  inProject('run', 'run a worker now')
    .argument('[name]', 'all that are enabled when left out')
    .option('--dry-run', 'for cache: say what would be removed, and remove nothing')
    .option('--baseline', 'for security: accept all that is found now')
    .action(async (name, options) => (await import('./workers.ts')).run(name, options))

  reporting(program, 'dashboard', 'open a live, read-only page of what Gaffer is doing')
    .option('--port <port>', 'on 127.0.0.1; any free one when left out', parsePort)
    .option('--no-open', 'only print the address')
    .action(async (options) => (await import('./dashboard.ts')).dashboard(options))

  describeCrew(program)

  const hooks = program.command('hooks').description('create, list and test your own hooks')
  reporting(hooks, 'new', 'write a hook file to start from')
    .argument('<name>', 'such as no-force-push')
    .option('--event <event>', 'the event that it listens for', 'PreCommand')
    .option('--project', "in this project's .gaffer folder, not in your own")
    .action(async (name, options) => (await import('./hooks-new.ts')).create(name, options))
  reporting(hooks, 'list', "show this project's hooks and rules, with their timings and errors").action(
    async (options) => (await import('./hooks-list.ts')).list(options),
  )
  reporting(hooks, 'test', 'put one event to a fresh copy of the hooks; no command is run')
    .argument('<event-or-id>', "an event's name, or a decision's id from `gaffer log`")
    .argument('[subject]', 'the command, the path, the prompt or the closing message')
    .option('--tool <name>', "the tool, where it is not the event's usual one")
    .option('--input <json>', "more of the tool's arguments or, with no tool, of the event's fields")
    .option('--output <text>', 'what the call printed')
    .option('--failed', 'the call failed')
    .action(async (target, subject, options) => (await import('./hooks-test.ts')).test(target, subject, options))

  const daemon = program.command('daemon').description('start or stop the daemon by hand')
  reporting(daemon, 'start', 'start it, and return once it answers').action(async (options) =>
    (await import('./daemon.ts')).start(options),
  )
  reporting(daemon, 'stop', 'stop it').action(async (options) => (await import('./daemon.ts')).stop(options))
  daemon
    .command('run')
    .description('run it in the foreground')
    .action(async () => (await import('./daemon.ts')).run())

  return program
}

export async function run(argv: string[]): Promise<void> {
  try {
    await describeCommands().parseAsync(argv)
  } catch (error) {
    console.error(`gaffer: ${printable(messageOf(error))}`)
    process.exitCode = 1
  }
}
