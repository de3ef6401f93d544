import { execFileSync } from 'node:child_process'

/** Tests run the built command and mod, so they are built first. */
export function setup() {
  execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' })
}
