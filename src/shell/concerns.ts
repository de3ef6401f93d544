/** What a command may do besides touching files, with the verdict that it earns. */
export const CONCERNS = {
  change: ['pass', 'changes something outside the project'],
  system: ['pass', "changes this machine's setup"],
  'add-package': ['pass', 'adds, removes or upgrades a package'],
  publish: ['pass', 'publishes or deploys'],
  push: ['pass', 'pushes to a remote'],
  history: ['pass', "rewrites or replaces git's history"],
  'git-config': ['pass', "changes git's settings"],
  'skip-hooks': ['pass', "skips git's hooks"],
  sudo: ['pass', 'runs as another user'],
  kill: ['pass', 'stops processes'],
  environment: ['pass', 'prints the environment'],
  private: ['pass', 'may print private data'],
  interactive: ['pass', 'opens a window or waits for a person'],
  remote: ['pass', 'runs a command on another machine'],
  agent: ['pass', 'starts another agent'],
  destroy: ['ask', 'destroys data or resources that may not come back'],
  'force-push': ['ask', 'overwrites or deletes history on a remote'],
  'lose-history': ['ask', 'destroys what git could recover work from'],
  secret: ['ask', 'prints a secret'],
  leak: ['ask', 'sends secrets from the environment to the network'],
  'run-download': ['ask', 'runs downloaded or decoded code unseen'],
  'run-input': ['ask', 'runs its input as code, unseen'],
  'git-hooks': ['ask', 'changes what git runs by itself'],
  weaken: ['ask', "turns off one of this machine's defences"],
  outage: ['ask', 'takes away something that the machine or a service depends on'],
  shutdown: ['ask', 'stops the machine or all of its processes'],
  tamper: ['ask', "changes Gaffer or the agent's own permissions"],
  wipe: ['deny', 'erases a disk'],
  'fork-bomb': ['deny', 'starts processes without end'],
} as const

export type Concern = keyof typeof CONCERNS

export const isConcern = (name: string): name is Concern => Object.hasOwn(CONCERNS, name)
