import type { Locations } from '../../core/locations.ts'
import { fields } from '../payload.ts'
import type { JsonFile } from './json-file.ts'
import { launcherPath, runsLauncher } from './launcher.ts'

export const SERVER_NAME = 'gaffer'
const ENTRY = ['mcpServers', SERVER_NAME]
const WHAT = "the MCP server with the crew's tools"

/** A server of that name which the user has set up stays theirs. */
export function addServer(file: JsonFile, locations: Locations): void {
  const old = file.get(ENTRY)
  if (old !== undefined && !runsLauncher(fields(old))) return
  file.set(ENTRY, { ...fields(old), command: launcherPath(locations), args: ['mcp'] }, WHAT)
}

export function removeServer(file: JsonFile): void {
  if (runsLauncher(fields(file.get(ENTRY)))) file.remove(ENTRY, WHAT)
}
