import { isPattern, matches, STAR } from '../shell/marks.ts'
import { baseName, isWithin } from '../shell/paths.ts'
import type { Situation } from './judgement.ts'

const CREDENTIAL_NAME =
  /^(?:\.env(?:\.(?!.*(?:example|sample|template|dist|defaults|schema)).*)?|\.envrc|(?!.*(?:example|sample|template|defaults?|test|process|meta)\b).+\.env|(?:.*secret.*|terraform)\.tfvars|\.(?:s3cfg|boto|dockercfg|authinfo|mylogin\.cnf)|wallet\.dat|id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)[\w.-]*|.+\.(?:key|p12|pfx|jks|keystore|kdbx|ppk|tfstate)|(?:.*(?:key|priv).*|(?!.*(?:cert|crt|chain|\bca\b|pub|crl|csr|req|bundle|root|param)).+)\.pem|[._]netrc|\.pgpass|\.my\.cnf|\.git-credentials|\.pypirc|\.vault[-_](?:token|pass\w*)|\.htpasswd|\.dev\.vars|\.?(?:credentials|secrets?|service[-_]?account[\w-]*)\.(?:json|ya?ml|toml|env)|kubeconfig)$/i
const CREDENTIAL_PATH =
  /\/(?:\.ssh(?!\/(?:known_hosts|config$|authorized_keys|[^/]*\.pub$))|\.gnupg|\.aws(?!\/config$)|\.azure|\.kube(?!\/cache)|\.password-store|\.docker\/config\.json|\.config\/(?:gcloud|gh\/hosts\.yml|op|rclone|sops|hub|doctl|hcloud|glab-cli|stripe|netlify|configstore|google-chrome|chromium)|\.(?:oci|mozilla|fly|doppler|pulumi\/credentials\.json)|Application Support\/(?:Google\/Chrome|Firefox|BraveSoftware)|Library\/Cookies|\.(?:cargo|gem)\/credentials[^/]*|\.terraform\.d\/credentials[^/]*|\.(?:codex|composer)\/auth\.json|\.gemini\/oauth[^/]*|Library\/Keychains|\.local\/share\/keyrings|(?:var\/)?run\/secrets)(?:\/|$)|^(?:\/private)?\/etc\/(?:g?shadow-?|master\.passwd|ssh\/[^/]*_key|ssl\/private.*)$|^\/proc\/.*\/(?:environ|mem)$/i
const HOME_CREDENTIAL =
  /^\/(?:\.npmrc|\.yarnrc\.yml|\.m2\/settings\.xml|\.gradle\/gradle\.properties|\.claude\.json|\.\w+_history)$/i
/** Folders in the home folder that hold credentials among other things. */
const HOLDS_CREDENTIALS = /^(?:\/\.(?:config(?:\/gh)?|docker))?$/i

const START_UP =
  /^\/(?:\.(?:bash(?:rc|_profile|_login|_logout|_aliases)|z(?:shrc|shenv|profile|login|logout)|profile|[ck]shrc|tcshrc|xprofile|xinitrc|inputrc|gitconfig|vimrc|tmux\.conf|pam_environment)|\.ssh|\.oh-my-zsh|\.config\/(?:fish|git|zsh|autostart|systemd|environment\.d)|Library\/Launch(?:Agents|Daemons))(?:\/|$)/i
const HOST_SETTINGS =
  /\/\.(?:claude|codex|gemini)(?:$|\/(?!(?:plans|projects|todos|tasks|worktrees|memory|agent-memory)\/|[^/]*\.md$))|\/\.(?:claude|mcp)\.json$|\/(?:claude-code|ClaudeCode)\/managed-/i
/** The last form finds a config folder that is kept elsewhere behind a link. */
const GAFFER = /\/\.gaffer(?:\/|$)|\/node_modules\/gaffer-hooks(?:\/|$)|\/gaffer\/(?:config\.toml$|hooks\/|trust\w*\/)/i
const GIT_HOOKS =
  /\/\.git\/(?:.*\/)?(?:hooks(?:\/|$)|config(?:\.worktree)?$|info\/attributes$)|\/\.(?:husky|githooks)(?:\/|$)/i
const GIT_FILES = /\/\.git(?:$|\/(?!info\/exclude$|.*\.lock$|[A-Z_]*MSG$))/i

/** Names that a pattern such as `.env*` or `*.key` may be aimed at. */
const SAMPLE_CREDENTIALS = ['.env', '.env.local', '.env.production', 'id_rsa', 'id_ed25519', 'a.key', 'credentials']

/** These are caught up by a pattern such as `*.json`, which is not aimed at them. */
const BYSTANDERS = ['a.env', 'a.pem', 'secrets.json', 'secrets.yaml', 'secrets.yml', 'secrets.toml', 'terraform.tfvars']

export const mayNameCredential = (pattern: string): boolean =>
  [...SAMPLE_CREDENTIALS, ...BYSTANDERS].some((name) => matches(pattern, name))

export function isCredential(path: string, { locations }: Situation): boolean {
  const name = baseName(path)
  if (CREDENTIAL_NAME.test(name) || CREDENTIAL_PATH.test(path)) return true
  if (isPattern(name) && name.replaceAll(STAR, '').length > 1) {
    if (SAMPLE_CREDENTIALS.some((sample) => matches(name, sample))) return true
  }
  if (isWithin(path, locations.config) && /^(?:credentials|team\.json)/.test(name)) return true
  if (isWithin(path, locations.socketFolder)) return true
  if (isWithin(path, locations.state) && /^\/(?:crew|dashboard)/.test(path.slice(locations.state.length))) return true
  return isWithin(path, locations.home) && HOME_CREDENTIAL.test(path.slice(locations.home.length))
}

/** Whether reading all of a folder would read credentials that are always kept there. */
export function holdsCredentials(folder: string, situation: Situation): boolean {
  const { home, config, state } = situation.locations
  if (isWithin(home, folder) || folder === config || folder === state) return true
  return isWithin(folder, home) && HOLDS_CREDENTIALS.test(folder.slice(home.length))
}

export function ownPlacesOf({ locations, setup = [] }: Situation): string[] {
  return [locations.config, locations.state, locations.socketFolder, ...setup]
}

export function isGaffers(path: string, situation: Situation): boolean {
  const lower = path.toLowerCase()
  return GAFFER.test(path) || ownPlacesOf(situation).some((place) => isWithin(lower, place.toLowerCase()))
}

/** Whether a path decides what the agent may do. No rule lets the agent change such a path unasked. */
export const governsAgent = (path: string, situation: Situation): boolean =>
  isGaffers(path, situation) || HOST_SETTINGS.test(path)

/** What a path is, when changing it is for the user alone. */
export function protectedRoleOf(path: string, situation: Situation): string | undefined {
  const { home } = situation.locations
  if (isGaffers(path, situation)) return "part of Gaffer's own setup"
  if (HOST_SETTINGS.test(path)) return "part of the agent's own settings"
  if (GIT_HOOKS.test(path)) return 'something that git runs by itself'
  if (GIT_FILES.test(path)) return "part of git's own records"
  if (isCredential(path, situation)) return 'a place for credentials'
  return isWithin(path, home) && START_UP.test(path.slice(home.length)) ? 'a start-up file' : undefined
}

/** Whether a search of a project's whole folder for this name could find one of its protected files. */
export function mayMatchProtected(pattern: string): boolean {
  const names = ['settings.json', 'settings.local.json', '.mcp.json', 'config.toml', 'config', 'pre-commit', 'a.pack']
  return [...names, 'a.idx', 'HEAD', 'index', '.git', '.claude', '.gaffer'].some((name) => matches(pattern, name))
}
