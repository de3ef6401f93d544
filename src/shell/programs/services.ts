import type { Family } from './program.ts'
import { unknownUnless } from './signs.ts'

/**
 * Queues, storage, backups, secrets and the like. Plain verbs such as `delete` are found in any program (see
 * signs.ts), so a tool is here only when it has words of its own.
 */
export const SERVICES: Family = {
  'kafka-consumer-groups kafka-consumer-groups.sh kafka-configs kafka-configs.sh': unknownUnless(
    ' --(?:reset-offsets.* --execute|execute.* --reset-offsets|delete-\\w+)|retention\\.(?:ms|bytes)=\\d{1,4}\\b',
  ),
  'kafka-delete-records kafka-delete-records.sh kafka-streams-application-reset aws-nuke cloud-nuke': 'destroy',
  'kafka-storage kafka-storage.sh': unknownUnless(' format\\b'),
  'rabbitmqctl rabbitmqadmin': unknownUnless(' (?:clear_\\w+|stop(?:_app)?|shutdown)\\b', 'outage'),
  'pulsar-admin nats rpk': unknownUnless(' (?:clear-backlog|unsubscribe|trim-prefix|skip-all)\\b'),
  nodetool: unknownUnless(' (?:removenode|assassinate|clearsnapshot|drain)\\b'),
  'etcdctl consul': unknownUnless(' (?:snapshot restore|compact(?:ion)?|(?:force-)?leave|auth disable)\\b'),
  nomad: unknownUnless(' (?:stop|drain|gc)\\b', 'outage'),
  's3cmd s4cmd s5cmd mc mcli azcopy b2': unknownUnless(' --(?:delete-\\w+|remove|expire-days|expiry-days)\\b'),
  'hdfs hadoop': unknownUnless(' -(?:rmr?|expunge|format)\\b'),
  'restic borg kopia duplicity pgbackrest rustic rdiff-backup barman': unknownUnless(
    ' (?:compact|recreate|expire|cleanup|--remove-all|restore.* --delta)\\b',
  ),
  lftp: unknownUnless('--delete|\\bm?rm '),
  'nginx caddy apachectl apache2ctl httpd pg_ctlcluster': unknownUnless(' (?:stop|quit|graceful-stop)\\b', 'outage'),
  mlflow: unknownUnless(' gc\\b'),
  dvc: { commands: { 'status diff dag doctor version': 'look', gc: 'destroy', push: 'publish' } },
  // These make a service match a file, and remove what the file leaves out.
  'deck mimirtool cortextool': unknownUnless(' sync\\b'),
  'terminus platform upsun': unknownUnless('[ :](?:clone-content|synchronize|sync|restore)\\b'),
  pvesm: unknownUnless('^ free '),
  smbclient: unknownUnless('[ ;](?:del|rm|deltree) '),
  'ldapdelete postsuper memcflush': 'destroy',
  'splunk algolia meilisearch-cli typesense': unknownUnless(' (?:clean|clear)\\b'),
  nsupdate: 'change',
  'qdel scancel atrm ipcrm lprm megarm pg_archivecleanup': 'destroy',
  'kadmin kadmin.local smbpasswd pdbedit': unknownUnless(' (?:-x|delprinc|delete_principal)\\b'),
  'sv s6-svc supervisorctl': unknownUnless(' (?:down|shutdown)\\b', 'outage'),
  'gitlab-rake': unknownUnless(' gitlab:(?:setup|backup:restore)'),
  'xtrabackup mariabackup': unknownUnless(' --(?:copy|move)-back'),
  'keyctl pkcs11-tool softhsm2-util certutil': unknownUnless('^ clear| --init-token| -D -n'),
  tarsnap: unknownUnless(' -d\\b'),
  realm: unknownUnless('^ leave', 'outage'),
  'gitlab-rails ipython irb pry psysh iex erl jshell': { does: 'unknown', special: 'snippet' },
  'nix-env': unknownUnless(' (?:-e|--uninstall) [*.]'),
  impdp: unknownUnless('table_exists_action=(?:replace|truncate)'),
  watchman: 'system',
  cosign: unknownUnless('^ clean\\b'),
  'octodns-sync unison': unknownUnless(' --?force\\b'),
  'exim exim4': unknownUnless(' -Mrm\\b'),
  'airflow rq resque dokku': unknownUnless('[ :](?:clear|empty)\\b'),
  'fastly akamai': unknownUnless(' deactivate', 'outage'),
  'neonctl neon pscale': unknownUnless(' restore\\b'),
  kn: unknownUnless('^ revision delete'),
  'salt salt-call salt-key salt-cloud': unknownUnless(
    ' -[dD]\\b| system\\.(?:halt|poweroff|reboot|shutdown)| \\w+\\.\\w*absent',
  ),
  'cli53 flarectl dnscontrol': unknownUnless(' rr(?:delete|purge)\\b| --replace\\b'),
  'doppler infisical chamber': unknownUnless('^ (?:secrets(?: (?:get|download)\\b|$| -)|export|read)', 'secret'),
  'virsh VBoxManage vboxmanage qm pct': unknownUnless(' (?:unregistervm|snapshot-revert|rollback|delsnapshot)\\b'),
  'istioctl linkerd cilium k0s k3s rke2 microk8s': unknownUnless(' uninstall\\b'),
  'k3s-uninstall.sh k3s-killall.sh nix-collect-garbage': 'destroy',
  'azd tilt okteto devspace copilot ecs-cli': unknownUnless('^ down\\b'),
  'drush wp': unknownUnless(
    ' (?:db clean|site empty|site[-:]install|si|sql[-:]sync|db import|search-replace(?!.* --dry-run))\\b',
  ),
  hasura: unknownUnless(' metadata clear| --down\\b'),
  dbt: {
    commands: { 'compile parse': 'build', 'ls list': 'lint', deps: 'install' },
    otherwise: {
      does: 'change',
      flags: { '--full-refresh': 'destroy' },
      when: { ' run-operation (?:drop|delete|truncate|purge)': 'destroy' },
    },
  },
  pm2: {
    commands: { 'list ls status logs': 'look', 'stop restart reload delete': 'kill', kill: 'outage' },
    otherwise: 'change',
    when: { ' delete all\\b': 'outage' },
  },
  adb: {
    commands: {
      'devices version': 'look',
      logcat: { does: 'query', flags: { '-c --clear -G': 'change' }, values: { '-f --file': 'change' } },
      shell: { does: 'remote', wraps: 0, through: 'shell remote', when: { ' pm (?:clear|uninstall) ': 'destroy' } },
    },
  },
  ollama: { commands: { 'list ls ps show': 'query' }, otherwise: 'change' },
  bd: { commands: { 'ready list show blocked stats search': 'query', 'dep label': 'unknown' } },
}
