import type { Family, Program } from './program.ts'

const QUERY: Program = { does: 'query', prints: 'id', flags: { '-w --web': 'interactive' } }
const OUTPUT = {
  '-R --repo --json -q --jq -t --template -S --search --hostname': 'text',
  '-F --body-file --notes-file': 'read',
}
const FETCHES: Program = { does: 'query unpack', values: { '-D --dir': 'chdir', '-O --output': 'write' } }

const noun = (commands: Family = {}): Program => ({
  commands: { 'list ls view status': QUERY, 'delete item-delete field-delete delete-asset': 'destroy', ...commands },
  otherwise: 'change',
})

const API: Program = {
  special: 'gh-api',
  when: {
    '^(?=.* (?:-X ?|--method[ =])(?:POST|PUT|PATCH)| .* -[fF] ).*(?:/(?:transfer|erase|delete|purge|revoke|archive)(?= |$)| (?:force|archived)=true)':
      'destroy',
    'projects/\\S+/variables': 'private',
    ' private=false| visibility=public| enabled=false': 'weaken',
  },
  strict: true,
  switches: '--paginate --slurp -i --include --silent --verbose',
  values: {
    '-X --method -H --header -f --raw-field -F --field -p --preview --cache': 'text',
    '--input': 'read',
    '--hostname': 'host',
  },
}

/** GitHub and GitLab. */
export const FORGES: Family = {
  'gh glab': {
    values: OUTPUT,
    when: { ' (?:--jq|-q)[ =].*(?:\\$ENV|(?<![\\w."])env\\b)': 'environment' },
    commands: {
      'pr mr': noun({ 'diff checks': QUERY, checkout: { does: 'git-edit', flags: { '-f --force': 'destroy' } } }),
      'issue label milestone org cache ruleset ssh-key gpg-key secret codespace extension alias discussion': noun(),
      'run ci': noun({
        'watch trace': QUERY,
        download: FETCHES,
        'list ls': { ...QUERY, flags: {}, values: { '-w --workflow': 'text' } },
      }),
      gist: noun({ create: { does: 'publish', operands: 'maybe-read' } }),
      workflow: noun(),
      // GitLab keeps its secrets here.
      variable: noun({ 'get export': 'private', 'list ls': { ...QUERY, when: { ' (?:-F|--output)': 'private' } } }),
      project: noun({ 'item-list field-list': QUERY }),
      release: noun({
        download: FETCHES,
        create: 'publish',
        upload: { does: 'change', flags: { '--clobber': 'destroy' } },
      }),
      repo: noun({
        clone: 'network',
        'archive transfer': 'outage',
        edit: { does: 'change', when: { '--visibility[ =]public': 'weaken' } },
        sync: { does: 'change', flags: { '--force': 'force-push' } },
        'deploy-key autolink gitignore license': noun(),
      }),
      config: noun({ get: { when: { token: 'secret' } } }),
      'search status': QUERY,
      auth: {
        commands: {
          status: { does: 'query', switches: '-a', when: { ' -a?t| --show-token': 'secret' } },
          'token git-credential': 'secret',
        },
        otherwise: 'system',
      },
      api: API,
      'help version completion': 'look',
      browse: 'interactive',
    },
  },
}
