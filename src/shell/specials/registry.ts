import type { Special } from '../call.ts'
import { runJust } from '../tasks/just.ts'
import { runMake } from '../tasks/make.ts'
import { runMise } from '../tasks/mise.ts'
import {
  installPackages,
  runForEachWorkspace,
  runInEveryWorkspace,
  runInWorkspace,
  runLifecycle,
  runPackageScript,
} from '../tasks/package.ts'
import { runNamedTasks } from '../tasks/task.ts'
import { compress, tar, unzip } from './archives.ts'
import { awk } from './awk.ts'
import { copy, dd, link, move, sponge, sync } from './copying.ts'
import { fd, find } from './find.ts'
import * as git from './git.ts'
import { snippet } from './hazards.ts'
import { curl, ghApi, wget } from './http.ts'
import { interpret } from './inline.ts'
import { cat, echo, goEnv, mktemp, pathPart, printenv, tee } from './printing.ts'
import { search } from './search.ts'
import { sed } from './sed.ts'
import { deferred, shell } from './shells.ts'
import { databaseClient } from './sql.ts'
import { parallel, xargs } from './wrappers.ts'

/** The code that a program's `special` names. */
export const SPECIALS: Record<string, Special> = {
  awk,
  cat,
  compress,
  copy,
  curl,
  database: databaseClient,
  dd,
  deferred,
  echo,
  fd,
  find,
  foreach: runForEachWorkspace,
  'gh-api': ghApi,
  'git-add': git.add,
  'git-branch': git.branch,
  'git-checkout': git.checkout,
  'git-clean': git.clean,
  'git-config': git.config,
  'git-fetch': git.fetch,
  'git-reset': git.reset,
  'git-restore': git.restore,
  'git-rm': git.remove,
  'git-stash-drop': git.dropStash,
  'git-switch': git.switchBranch,
  'git-tag': git.tag,
  'go-env': goEnv,
  install: installPackages,
  interpreter: interpret,
  just: runJust,
  lifecycle: runLifecycle,
  link,
  make: runMake,
  mise: runMise,
  mktemp,
  monorepo: runInEveryWorkspace,
  move,
  parallel,
  'path-part': pathPart,
  printenv,
  search,
  script: runPackageScript,
  sed,
  shell,
  snippet,
  sponge,
  sync,
  tar,
  tasks: runNamedTasks,
  tee,
  unzip,
  wget,
  workspace: runInWorkspace,
  xargs,
}
