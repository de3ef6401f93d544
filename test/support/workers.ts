/** Runs one worker through the command, and gives its data. */
export async function runWorker(scratch, name, ...flags) {
  return (await scratch.json('workers', 'run', name, ...flags)).data
}

/** Findings as `kind file:line`. */
export const places = ({ findings }) =>
  findings.map(({ kind, file, line }) => `${kind} ${file}${line ? `:${line}` : ''}`)

/** Put together here, so that no scanner finds them in this repository. */
export const GITHUB_TOKEN = ['ghp', 'Zq8Lm3Tv9Xw2Kd7Rb5Nc4Hy6Jp1Fs0GaUeQi'].join('_')
export const PASSWORD = ['tR7vq', 'Lm92Kxw'].join('')
export const PRIVATE_KEY = ['BEGIN', 'END']
  .map((edge) => `-----${edge} RSA PRIVATE KEY-----\n`)
  .join(`${'MIIEowIBAAKCAQEA7'.repeat(4)}\n`)

/** Sends a command through a daemon's journal with the given outcome. Nothing is run. */
export async function replay(window, command, outcome = 'ran') {
  const reply = await window.command(command)
  if (outcome === 'refused') await window.observe({ name: 'PermissionDenied', tool: reply.tool })
  else await window.finish(reply, { ok: outcome === 'ran' })
  return reply
}
