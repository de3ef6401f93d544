import { HOSTS } from '../core/events.ts'
import { bareTransport } from '../daemon/bare-transport.ts'
import { HOST_PARTS } from '../hosts/hosts.ts'
import { parseFields, text } from '../hosts/payload.ts'
import { relay } from '../hosts/relay.ts'
import { userLocations } from '../system/installation.ts'
import { readInput, writeOutput } from './stdio.ts'

/** A host starts this for every event, so it loads no argument parser and opens no stream. Every answer exits 0. */
export async function hook(args: string[]): Promise<void> {
  const words = args.flatMap((arg) => arg.split('='))
  const option = (name: string): string | undefined => words.find((_, at) => words[at - 1] === name)
  const host = HOSTS.find((each) => each === option('--host'))
  if (!host) return console.error(`gaffer: --host must be one of ${HOSTS.join(', ')}.`)

  const { adapter } = HOST_PARTS[host]
  const payload = parseFields((await readInput()).toString().trim()) ?? {}
  if (words.includes('--rewake')) return (await import('./rewake.ts')).rewake(payload)

  const input = {
    event: option('--event') ?? text(payload.hook_event_name),
    payload,
    env: process.env,
    locations: userLocations(),
    autoApprove: words.includes('--auto-approve'),
  }
  const answer = await relay(adapter, input, { transport: bareTransport })
  await writeOutput(Buffer.from(`${JSON.stringify(answer)}\n`))
  // A request to a hung daemon would keep the host waiting.
  process.exit(0)
}
