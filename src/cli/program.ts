import { Command } from 'commander'
import { BUILD } from '../core/build.ts'
import { messageOf, printable } from '../core/text.ts'

/** Each command's code is imported only when it runs, so that none pays for another's start. */
function describeCommands(): Command {
  const program = new Command('gaffer').description('The foreman for coding agents').version(BUILD.version)
  program.enablePositionalOptions().showHelpAfterError('Run with --help to see the usage.')

  return program
}

export async function run(argv: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit())
  try {
    await describeCommands().parseAsync(argv)
  } catch (error) {
    console.error(`gaffer: ${printable(messageOf(error))}`)
    process.exitCode = 1
  }
}
