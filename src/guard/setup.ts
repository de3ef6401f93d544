import type { Locations } from '../core/locations.ts'
import { baseName, child, parentOf } from '../shell/paths.ts'
import type { Facts } from './facts.ts'
import type { Situation } from './judgement.ts'

export type Setup = Required<Pick<Situation, 'locations' | 'setup'>>

/**
 * Finds where Gaffer's own files really are. A config folder is often a link into a repository of dotfiles, or holds
 * such links, and an agent at work there must not take it for part of its project.
 */
export async function findSetup(locations: Locations, installation: string, facts: Facts): Promise<Setup> {
  const real = async (path: string): Promise<string> => {
    const found = (await facts.stat(path))?.realPath
    return found ?? (path === parentOf(path) ? path : child(await real(parentOf(path)), baseName(path)))
  }
  const linksIn = async (folder: string): Promise<string[]> => {
    const links = (await facts.list(folder))?.filter(({ isLink }) => isLink) ?? []
    return Promise.all(links.map(({ name }) => real(child(folder, name))))
  }
  const [home, config, state, socketFolder, ...targets] = await Promise.all([
    real(locations.home),
    real(locations.config),
    real(locations.state),
    real(locations.socketFolder),
    linksIn(locations.config),
    linksIn(`${locations.config}/hooks`),
  ])
  return {
    locations: { ...locations, home, config, state, socketFolder },
    setup: [locations.config, locations.state, ...targets.flat(), `${installation}/dist`, `${installation}/plugin`],
  }
}
