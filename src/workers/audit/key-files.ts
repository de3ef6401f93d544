import { join } from 'node:path'
import { readSmall } from '../project/documents.ts'
import type { ProjectFiles } from '../project/files.ts'
import { likelySecrets } from '../security/secrets.ts'
import type { Finding } from '../worker.ts'

/** Stores of keys that can't be read as text. */
const KEY_STORE = /\.(?:p12|pfx|jks|keystore|kdbx|ppk)$/
const SSH_KEY = /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$/
/** These often hold only settings or a public certificate, so their content decides. */
const MAY_HOLD_KEYS =
  /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|\.envrc|\.npmrc|\.pypirc|\.git-credentials|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml)|[\w.-]*(?:service[-_]?account|client_secret)[\w.-]*\.json)$|\.(?:env|pem|key|p8|tfvars|tfstate)$/
const PASSWORD_FILE = /(?:^|\/)(?:\.netrc|\.pgpass|master\.key)$/
const ENVIRONMENT = /(?:^|\/)\.env(?:\.local|\.prod(?:uction)?)?$/
const SECRET_VARIABLE = /^(?:export )?\w{0,80}(?:SECRET|PASSWORD|TOKEN|_KEY)\w{0,80} ?= ?["']?[^\s"'$#]/im
const PRIVATE_KEY = /^-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/m
const HARMLESS = /[._-](?:example|sample|template|dist)(?:\.\w+)?$|(?:^|\/)debug\.keystore$/

/** Files of keys that git tracks, or would add with the next `git add .`. */
export function exposedKeyFiles(root: string, { paths, tracked }: ProjectFiles): Finding[] {
  return paths
    .filter((file) => holdsKeys(root, file))
    .map((file) => ({
      kind: 'key-file',
      file,
      message: tracked?.has(file)
        ? 'This key file is tracked by git. Untrack it, ignore it, and replace its keys.'
        : 'This key file is not ignored. Add it to .gitignore.',
    }))
}

function holdsKeys(root: string, file: string): boolean {
  if (HARMLESS.test(file)) return false
  if ([KEY_STORE, SSH_KEY, PASSWORD_FILE].some((name) => name.test(file))) return true
  if (!MAY_HOLD_KEYS.test(file)) return false
  const text = readSmall(join(root, file)) ?? ''
  if (PRIVATE_KEY.test(text) || (ENVIRONMENT.test(file) && SECRET_VARIABLE.test(text))) return true
  return likelySecrets(text, file).length > 0
}
