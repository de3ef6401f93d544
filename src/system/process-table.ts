import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { uptime } from 'node:os'
import { basename } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'
import { readKernelFile } from './files.ts'

export interface ProcessInfo {
  pid: number
  ppid: number
  /** The process group, which a process keeps when its parent dies. */
  group: number
  rssBytes: number
  /** The program's name, which Linux cuts at 15 characters. */
  name: string
  /** In milliseconds since 1970. From `ps` it may be up to a second late. */
  startedAt: number
}

type Wanted = (pid: number) => boolean

/** Linux shows times to programs in hundredths of a second, whatever its own clock. */
const MS_PER_TICK = 10
const READS_PER_TURN = 32
/** Where each value is in /proc/PID/stat, counted from the field after the name. */
const STAT = { state: 0, ppid: 1, group: 2, startTicks: 19, rssPages: 21 }
const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'rss', 'etime', 'state', 'comm']
const PS_ROW = /^ *(\d+) +(\d+) +(\d+) +(\d+) +([\d:-]+) +(\S+) +(.*)$/gm
const PS_OPTIONS = { timeout: 5000, maxBuffer: 64 * 1024 * 1024 }
const SECONDS_PER_FIELD = [1, 60, 3600, 86_400]

/** The living processes. `wanted` is asked about each pid, and on Linux one that it turns down costs nothing. */
export function listProcesses(wanted: Wanted = () => true): Promise<ProcessInfo[]> {
  return process.platform === 'linux' ? listFromProc(wanted) : listFromPs(wanted)
}

/** A process's arguments, joined by spaces. Empty when it has ended. */
export async function commandLineOf(pid: number): Promise<string> {
  const reading =
    process.platform === 'linux' ? readFile(`/proc/${pid}/cmdline`, 'utf8') : ps(['-o', 'args=', '-p', String(pid)])
  return (await reading.catch(() => '')).replaceAll('\0', ' ').trim()
}

async function listFromProc(wanted: Wanted): Promise<ProcessInfo[]> {
  const bootedAt = Date.now() - uptime() * 1000
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger).filter(wanted)
  const processes: ProcessInfo[] = []
  for (const [index, pid] of pids.entries()) {
    // These reads touch no disk, and cost a tenth of asynchronous ones.
    if (index > 0 && index % READS_PER_TURN === 0) await nextTurn()
    const { name, fields } = statOf(pid)
    if (!name || fields[STAT.state] === 'Z') continue
    processes.push({
      pid,
      ppid: Number(fields[STAT.ppid]),
      group: Number(fields[STAT.group]),
      rssBytes: Number(fields[STAT.rssPages]) * pageBytes(),
      name,
      startedAt: bootedAt + Number(fields[STAT.startTicks]) * MS_PER_TICK,
    })
  }
  return processes
}

/** The name may itself hold spaces and brackets. */
function statOf(pid: number): { name: string; fields: string[] } {
  const text = readKernelFile(`/proc/${pid}/stat`)
  const nameEnd = text.lastIndexOf(')')
  return { name: text.slice(text.indexOf('(') + 1, nameEnd), fields: text.slice(nameEnd + 2).split(' ') }
}

let knownPageBytes: number | undefined

/** Node does not tell the page size, but gives in bytes what the kernel gives in pages. */
function pageBytes(): number {
  knownPageBytes ??=
    2 ** Math.round(Math.log2(process.memoryUsage.rss() / Number(statOf(process.pid).fields[STAT.rssPages])))
  return knownPageBytes
}

export async function listFromPs(wanted: Wanted): Promise<ProcessInfo[]> {
  const table = await ps(['-A', ...PS_COLUMNS.flatMap((column) => ['-o', `${column}=`])])
  return parsePs(table, Date.now()).filter(({ pid }) => wanted(pid))
}

export function parsePs(table: string, now: number): ProcessInfo[] {
  return [...table.matchAll(PS_ROW)]
    .filter(([, , , , , , state]) => !state?.startsWith('Z'))
    .map(([, pid, ppid, group, kilobytes, elapsed = '', , program = '']) => ({
      pid: Number(pid),
      ppid: Number(ppid),
      group: Number(group),
      rssBytes: Number(kilobytes) * 1024,
      name: basename(program.trim()),
      startedAt: now - secondsIn(elapsed) * 1000,
    }))
}

/** Reads `[[days-]hours:]minutes:seconds`. */
function secondsIn(elapsed: string): number {
  const fields = elapsed.split(/[-:]/).reverse()
  return SECONDS_PER_FIELD.reduce((sum, seconds, index) => sum + seconds * Number(fields[index] ?? 0), 0)
}

async function ps(args: string[]): Promise<string> {
  return (await promisify(execFile)('/bin/ps', ['-ww', ...args], PS_OPTIONS)).stdout
}
