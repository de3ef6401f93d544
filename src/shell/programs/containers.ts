import type { Family, Program } from './program.ts'
import { unknownUnless } from './signs.ts'

const INSPECT: Program = {
  does: 'query',
  when: { '^(?!.* (?:-f|--format)[ =](?!json))|Config(?!\\.(?:Image|Labels))|\\bEnv\\b|[.$]\\s*[}|)]': 'private' },
}

const IN_CONTAINER: Program = {
  wraps: 1,
  through: 'remote',
  switches: '-i -t -T -d --interactive --tty --no-TTY --detach --rm --init --no-deps --build --service-ports',
  values: {
    '-u --user -w --workdir --name -p --publish --network --platform -v --volume --mount --index -m --memory': 'text',
    '-e --env': 'variable',
    '--env-file': 'handed',
    '--entrypoint': 'runs',
  },
}
const BUILD: Program = {
  does: 'build change',
  values: { '-t --tag --build-arg --target --platform': 'text', '-o --output --secret --ssh': 'runs' },
  flags: { '--push': 'publish' },
  when: { '://|\\.git\\b|push=true': 'network' },
}

/** Names that another command supplies, as in `$(docker ps -q)`. */
const COMPUTED = '[\\ufdd0-\\ufdd3]'

const REMOVE: Program = {
  does: 'change',
  flags: { '-v --volumes -f --force -a --all': 'destroy' },
  when: { [COMPUTED]: 'destroy' },
}

const resource = (commands: Family = {}): Program => ({
  commands: {
    'ls list ps inspect history df info show events': 'query',
    prune: 'destroy',
    'rm remove': REMOVE,
    ...commands,
  },
  otherwise: 'change',
})

const COMPOSE: Program = {
  leadingOptions: true,
  switches: '--dry-run',
  rehearses: '--dry-run',
  values: {
    '-f --file --project-directory': 'handed',
    '-p --project-name --profile --env-file --progress --ansi': 'text',
  },
  commands: {
    'ps ls logs top images port version events stats': 'query',
    config: {
      does: 'private',
      flags: { '-q --quiet --services --volumes --images --profiles': { does: 'query' } },
      values: { '-o --output': 'write' },
    },
    build: BUILD,
    exec: IN_CONTAINER,
    run: { ...IN_CONTAINER, does: 'change' },
    rm: REMOVE,
    down: { does: 'change', flags: { '-v --volumes': 'destroy' }, values: { '--rmi': 'destroy' } },
    push: 'publish',
  },
  otherwise: 'change',
}

const CONTAINER_COMMANDS: Family = {
  'ps images logs top port stats diff history info version events search': 'query',
  inspect: INSPECT,
  exec: IN_CONTAINER,
  run: { ...IN_CONTAINER, does: 'change', when: { ' (?:-v|--volume)[ =]/:(?!\\S*:ro)': 'weaken' } },
  build: BUILD,
  'rm rmi': REMOVE,
  'kill stop': { does: 'change', when: { [COMPUTED]: 'outage' } },
  push: 'publish',
}

const KUBE_READ: Program = {
  does: 'query',
  when: {
    '[ ,/]secrets?\\b.* (?:-o|--output|--template)(?![ =]?(?:name|wide))| (?:-o|--output|--template).*[ ,]secrets?\\b|--raw.*secrets':
      'secret',
  },
}

/** Containers and clusters. */
export const CONTAINERS: Family = {
  'docker podman nerdctl': {
    leadingOptions: true,
    switches: '-v -D --debug',
    values: { '-H --host': 'host', '-c --context -l --log-level': 'text', '--config': 'runs' },
    commands: {
      ...CONTAINER_COMMANDS,
      container: resource(CONTAINER_COMMANDS),
      image: resource({ build: BUILD, push: 'publish', inspect: { does: 'query', when: { '\\bEnv\\b': 'private' } } }),
      'volume stack secret service machine': resource({
        'rm remove reset down': 'destroy',
        logs: 'query',
        inspect: { does: 'query', when: { '^ service ': 'private', ' --showsecret': 'secret' } },
        scale: { does: 'change', when: { '=0\\b': 'outage' } },
      }),
      'context manifest plugin pod': resource(),
      'network node config': resource({
        'rm remove': 'destroy',
        update: { does: 'change', when: { ' drain\\b': 'outage' } },
      }),
      swarm: {
        commands: { leave: 'outage', init: { does: 'change', flags: { '--force-new-cluster': 'outage' } } },
        otherwise: 'change',
      },
      system: resource({ reset: 'destroy' }),
      'buildx builder': resource({ build: BUILD, 'du version': 'query', imagetools: resource() }),
      compose: COMPOSE,
    },
    otherwise: 'change',
  },
  'docker-compose podman-compose': COMPOSE,
  'kubectl oc k': {
    switches: '-A --all-namespaces',
    values: {
      '-n --namespace --context --cluster --user -l --selector -o --output -c --container --request-timeout -v': 'text',
      '-s --server': 'host',
      '--kubeconfig --profile-output --cache-dir': 'runs',
    },
    commands: {
      get: KUBE_READ,
      // A service account's token is shown in full.
      describe: { does: 'query', when: { ' secrets?\\b.*token': 'private' } },
      'logs top explain version api-resources api-versions events wait diff completion': 'query',
      'cluster-info': { does: 'query', values: { '--output-directory': 'unpack' } },
      kustomize: {
        operands: 'maybe-url',
        values: { '-o --output': 'write' },
        when: { '--enable-|--helm-command': 'runs' },
      },
      config: {
        commands: {
          'current-context get-contexts get-clusters get-users': 'look',
          view: { flags: { '--raw --flatten': 'secret' } },
          'delete-context delete-cluster delete-user': 'destroy',
        },
        otherwise: 'system',
      },
      'auth rollout': { commands: { 'can-i whoami status history': 'query', undo: 'outage' }, otherwise: 'change' },
      exec: { does: 'remote', wraps: 1, through: 'remote', switches: '-i -t -q --stdin --tty' },
      'delete drain': { does: 'destroy', flags: { '--dry-run': { does: 'change' } } },
      patch: {
        does: 'change',
        when: { 'finalizers|op\\W+remove|ReclaimPolicy\\W+Delete': 'destroy', 'replicas\\W+0\\b': 'outage' },
      },
      'run debug': { does: 'change', wraps: 1, through: 'remote', switches: '-i -t --rm --image --restart --target' },
      cordon: 'outage',
      'scale taint': { does: 'change', when: { '--replicas[ =]0\\b|:NoExecute(?!-)': 'outage' } },
      'apply replace': { does: 'change', flags: { '--prune --force': 'destroy' } },
      create: { does: 'change', when: { ' create token ': 'secret' } },
    },
    otherwise: { does: 'change', when: { ' (?:destroy|delete|purge)-\\w| adm drain ': 'destroy' } },
  },
  helm: {
    values: {
      '-n --namespace --kube-context --set': 'text',
      '-f --values': 'maybe-read',
      '--post-renderer --kubeconfig': 'runs',
      '--output-dir': 'unpack',
      '--kube-apiserver': 'host',
    },
    switches: '--debug',
    commands: {
      status: { does: 'query', when: { ' (?:-o|--output|--debug)': 'private' } },
      'list ls history hist search version env verify help completion': 'query',
      'show inspect template': { does: 'query', operands: 'maybe-url', values: { '--repo': 'host' } },
      get: { commands: { 'notes metadata': 'query' }, otherwise: 'private' },
      lint: 'lint',
      unittest: 'test',
      'dependency dep': { commands: { 'list ls': 'look', build: 'install' }, otherwise: 'change' },
      'repo plugin': { commands: { 'list ls': 'look', 'remove rm': 'change' }, otherwise: 'change' },
      upgrade: { does: 'change', flags: { '--force --reset-values': 'destroy' } },
      'uninstall delete del un rollback': { does: 'destroy', flags: { '--dry-run': { does: 'change' } } },
    },
    otherwise: 'change',
  },
  kustomize: {
    commands: {
      build: {
        operands: 'maybe-url',
        values: { '-o --output': 'write' },
        when: { '--enable-|--helm-command': 'runs' },
      },
      version: 'look',
    },
  },
  'kind k3d minikube colima limactl multipass vagrant lxc incus eksctl flux argocd': {
    does: 'change',
    verbs: {
      'get list ls status info version': 'query',
      'delete destroy purge uninstall restore rebuild': 'destroy',
      kubeconfig: 'secret',
      'create start stop ssh exec shell run sync set add kubectl launch halt suspend snapshot copy move rename':
        'change',
    },
  },
  'operator-sdk': unknownUnless('^ cleanup\\b'),
  crictl: unknownUnless(' rmp\\b'),
  juju: {
    verbAt: 0,
    does: 'change',
    verbs: {
      'status models controllers clouds machines actions resources storage spaces offers operations debug-log info find version whoami help list-* show-*':
        'query',
      'destroy-* kill-* remove-*': 'destroy',
    },
    when: { ' --(?:reveal|show-secrets|show-password)': 'secret', ' (?:-o|--output)[ =]': 'change' },
  },
}
