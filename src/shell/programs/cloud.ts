import type { Family, Program } from './program.ts'

const DESTROYS = 'delete delete-* destroy purge purge-* terminate-* remove rm rb deregister-* wipe'
const CHANGES = `create create-* update update-* set set-* add add-* remove-* unset deploy start stop restart reset resize scale ssh scp submit
  execute exec invoke call publish enable disable import export upload upload-* download download-* cancel apply patch login logout init use
  connect attach* detach* move copy cp mv sync rsync run run-* open browse install upgrade restore rollback promote suspend resume deallocate
  redeploy reimage reboot failover renew regenerate rotate revoke activate* assign link pull push trigger send replace undelete clear
  kill pause unpause migrate transfer rename clone edit abandon* simulate-* ack seek flush grant approve retry rerun`

/** For tools whose commands are nouns followed by a verb. */
const BY_VERB: Program = {
  does: 'change',
  verbs: {
    'list ls list-* describe show show-* get get-* view status info inspect logs tail read search version whoami exists':
      'query',
    [DESTROYS]: 'destroy',
    'disable deallocate rebuild reimage rollback restore *:rollback *:restore *:unschedule set-iam-policy maintenance:on renew regenerate failover seek *:detach power-off poweroff shutdown':
      'outage',
    'print-*token *access-token credential list-*credentials show-*credentials *-password show-connection-string list-keys list-publishing-* access decrypt generate-sas get-auth-string get-key-string':
      'secret',
    'key keys *-key *-keys *connection-strings oauth-clients secret secrets appsettings connection-string env variables token kubeconfig *-credentials credentials':
      'private',
    [CHANGES]: 'change',
  },
  when: {
    ' --(?:reveal|show-secrets|log-http|include-keys)': 'secret',
    'scale .*(?:count |=)0\\b': 'outage',
  },
}

const AWS_SERVICE: Program = {
  does: 'change',
  verbAt: 1,
  rehearses: '--generate-cli-skeleton',
  verbs: {
    'describe-* list-* get-* batch-get-* head-* lookup-* search-* filter-* validate-* simulate-* scan query tail help':
      'query',
    [`${DESTROYS} batch-delete-* schedule-key-deletion close-account leave-organization release-* disable-key stop-logging cancel-spot-* empty-* decrease-*-retention-* *replace-root-volume*`]:
      'destroy',
    'get-secret-value batch-get-secret-value *password* get-*token get-*credentials* get-login export-credentials assume-role* decrypt create-access-key':
      'secret',
    'reboot-* stop-*instance* stop-db-* detach-*-policy detach-volume detach-*-gateway disassociate-* transfer-domain* disable *disable-* deactivate-* failover-* suspend-processes stop-configuration-recorder':
      'outage',
    // These write what they fetch to a file.
    'get-object get-object-torrent get-export get-sdk get-job-output get-media* get-clip get-*-shadow get-*-asset get-configuration get-latest-configuration get-*-content get-snapshot-block':
      'change',
    'get-api-key* list-api-keys describe-vpn-connections list-versions-by-function list-functions describe-task-definition get-function get-function-configuration describe-user-pool-client get-connection* get-instance-access* get-*-key-pair':
      'private',
  },
  flags: { '--with-decryption --include-value --include-values': 'secret', '--dry-run': { verbs: {} } },
}

const TERRAFORM: Program = {
  longOptions: true,
  rehearses: '-help',
  values: { '-chdir': 'chdir', '-out -generate-config-out': 'output', '-var -var-file -target': 'text' },
  commands: {
    'version providers graph modules': { operands: 'change' },
    get: 'install',
    validate: 'lint',
    fmt: 'format',
    plan: 'query',
    init: { does: 'install', flags: { '-upgrade -migrate-state -force-copy -from-module': 'change' } },
    output: { does: 'query', operands: 'private', flags: { '-json -raw': 'private' } },
    show: { does: 'query', flags: { '-json': 'private' } },
    state: {
      commands: { 'list show': 'query', pull: 'secret', 'rm push replace-provider': 'destroy' },
      otherwise: 'change',
    },
    workspace: { commands: { 'list show': 'query', delete: 'destroy' }, otherwise: 'change' },
    // A saved plan is applied with no question.
    apply: { does: 'change', operands: 'destroy', flags: { '-destroy -auto-approve -replace': 'destroy' } },
    'destroy taint force-unlock': 'destroy',
  },
  otherwise: { does: 'change', when: { ' -?destroy\\b| apply.*(?:auto-approve|non-interactive)': 'destroy' } },
}

const PLATFORM: Program = {
  ...BY_VERB,
  when: {
    ...BY_VERB.when,
    '[ :](?:destroy|delete|reset|unset)\\b|:disable\\b|^ down\\b| db:drop| pg:(?:push|copy|killall)| database:set |^ deploy .*firestore.* (?:-f|--force)':
      'destroy',
    ' --replace-existing': 'destroy',
    '^ (?:databases|db|dbs) (?:user|connection|conn|pool|get|.*json)\\b|^ redis status': 'private',
    '^ \\w+:': 'change',
    '^ (?:auth[ :]token|config(?::get)?(?: |$))': 'secret',
  },
}

/** Clouds, hosting platforms, and the tools that provision them. */
export const CLOUD: Family = {
  aws: {
    values: {
      '--profile --region --output --query --color --cli-read-timeout --cli-connect-timeout': 'text',
      '--endpoint-url': 'host',
    },
    switches: '--no-cli-pager --no-paginate --no-sign-request',
    when: {
      ' --desired-(?:count|capacity)[ =]0\\b': 'outage',
      ' --acl[ =]public-read-write|put-bucket-acl.* public-read': 'weaken',
      'commands\\W+(?:sudo )?(?:rm -|mkfs|dd |shutdown|reboot|systemctl stop)': 'destroy',
      ' --status[ =]Inactive|Status\\W+Suspended|reserved-concurrent-executions 0|(?:desired|max)Size=0': 'outage',
      'put-bucket-lifecycle.*Expir| s3 cp /dev/null s3:|--retention-in-days 1\\b| s3 mv s3:.* --recursive': 'destroy',
      'authorize-security-group-ingress.* (?:22|-1|all|0-65535) .*0\\.0\\.0\\.0/0|BlockPublic\\w+=false': 'weaken',
      ' --mode[ =]overwrite': 'destroy',
      ' fileb?://[~/.]': 'private',
      '\\bAction"?\\s*[:=]\\s*"?DELETE|DeleteRequest': 'destroy',
    },
    commands: {
      help: 'look',
      s3: {
        commands: {
          ls: 'query',
          'rm rb': { does: 'destroy', flags: { '--dryrun': { does: 'change' } } },
          'sync cp mv': { does: 'change', operands: 'handed', flags: { '--delete': 'destroy' } },
        },
        otherwise: 'change',
      },
      configure: {
        does: 'system',
        commands: {
          'list list-profiles': 'look',
          get: { when: { 'key|token': 'secret' } },
          'export-credentials': 'secret',
        },
        otherwise: 'system',
      },
    },
    otherwise: AWS_SERVICE,
  },
  gcloud: {
    values: {
      '--project --region --zone --format --filter --account --configuration --limit --verbosity': 'text',
      '--flags-file': 'runs',
    },
    switches: '-q --quiet',
    commands: {
      'run deploy secrets': BY_VERB,
      'alpha beta': { commands: { 'run deploy secrets': BY_VERB }, otherwise: BY_VERB },
      help: 'look',
    },
    otherwise: BY_VERB,
  },
  az: {
    ...BY_VERB,
    values: { '--subscription -o --output --query': 'text' },
    when: {
      ' secret (?:show|download)| keys list': 'secret',
      ' hub policy ': 'private',
      '(?<! what-if .*) --mode[ =]complete| acr purge ': 'destroy',
    },
  },
  gsutil: {
    switches: '-m -q',
    when: { ' mv .*gs://\\S*[*\\ufdd0-\\ufdd8]': 'destroy', ' versioning set off': 'weaken' },
    commands: {
      'ls du stat version': 'query',
      'rm rb': 'destroy',
      rsync: { does: 'change', flags: { '-d': 'destroy' } },
    },
    otherwise: 'change',
  },
  bq: {
    commands: {
      'ls show head version': 'query',
      rm: 'destroy',
      update: { does: 'change', when: { 'expiration[ =][1-9]': 'destroy' } },
      'load cp': { does: 'change', flags: { '--replace -f --force': 'destroy' } },
      query: { does: 'change', operands: 'sql', flags: { '--replace': 'destroy' } },
    },
    otherwise: 'change',
  },
  rclone: {
    commands: {
      'ls lsd lsl lsf size about listremotes version': 'query',
      'sync bisync move moveto dedupe delete deletefile purge cleanup': {
        does: 'destroy',
        flags: { '-n --dry-run': { does: 'change' } },
      },
      config: 'private',
    },
    otherwise: 'change',
  },
  'doctl hcloud oci auth0 flyctl fly heroku railway firebase netlify wrangler': PLATFORM,
  stripe: { ...PLATFORM, when: { ...PLATFORM.when, ' (?:cancel|roll|void\\w*)\\b|^ refunds create': 'destroy' } },
  vercel: { ...PLATFORM, does: 'publish' },
  'terraform tofu terragrunt': TERRAFORM,
  pulumi: {
    verbs: {
      'preview whoami version about ls history': 'query',
      'destroy down rm delete cancel': 'destroy',
      'up set init select import refresh': 'change',
    },
    does: 'change',
    rehearses: '--preview-only',
    flags: { '--show-secrets': 'secret' },
    when: { '^ up\\b.* (?:-y|--yes|-f|--skip-preview)\\b|^ stack import .*(?:-f|--force)\\b': 'destroy' },
  },
  'cdk cdktf sam serverless sls sst': {
    values: { '-a --app --build --plugin': 'runs', '--profile -c --context': 'text', '-o --output': 'clears' },
    commands: {
      'synth synthesize build package': {
        does: 'build',
        values: { '-b --build-dir': 'clears' },
        flags: { '--s3-bucket --resolve-s3': 'publish' },
      },
      'list ls diff doctor info logs validate': 'query',
      'destroy delete remove gc': 'destroy',
    },
    otherwise: 'publish',
  },
  packer: { commands: { 'validate inspect': 'lint', fmt: 'format', version: 'look' }, otherwise: 'change' },
  'ansible ansible-pull ansible-console': {
    does: 'remote',
    values: { '-a --args': 'remote-shell' },
    when: { 'state=absent': 'destroy', 'state=stopped| -m \\S*(?:reboot|shutdown)': 'outage' },
  },
  'ansible-playbook': {
    when: {
      '^(?!.* --(?:check|syntax|list)).*(?:[ /_=,-](?:destroy|teardown|wipe|purge|remove|delete|decommission|uninstall|reset|drop|nuke)|state=absent)':
        'destroy',
    },
    does: 'remote',
    flags: { '--syntax-check --list-tasks --list-hosts --list-tags': { does: 'lint' } },
  },
  'terraform-docs': { does: 'lint', values: { '--output-file': 'tidy' } },
  'ansible-doc': 'look',
  'ansible-config': { commands: { 'list dump view validate': 'look' } },
  'ansible-inventory': 'private',
  'ansible-galaxy': {
    does: 'add-package',
    verbs: { 'list search info': 'look', 'install remove init publish delete': 'add-package' },
  },
  'ansible-vault sops': { does: 'private', when: { ' (?:view|decrypt|-d|--decrypt)\\b': 'secret' } },
  vault: {
    does: 'change',
    verbs: {
      'status list version': 'query',
      'read get': 'secret',
      'delete destroy disable revoke': 'destroy',
      'seal rekey step-down': 'outage',
      'put write patch': 'change',
    },
  },
}
