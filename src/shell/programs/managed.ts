import type { Family, Program } from './program.ts'
import { OWN_PROGRAM, REMOVES_ALL } from './signs.ts'

const RAILS_TASKS: Family = {
  'db:drop db:drop:all db:reset db:purge db:truncate_all db:schema:load db:migrate:reset db:seed:replant db:rollback':
    'destroy',
  'test t': { does: 'test', values: { '-n --name -e --exclude': 'text' } },
  'db:migrate db:create db:seed db:setup db:prepare': 'change',
  'routes about stats db:migrate:status db:version': 'lint',
  'server s': 'serve',
  'credentials:show': 'secret',
  'runner r': { does: 'unknown', special: 'snippet' },
  'console c generate g destroy d new': 'unknown',
}
const INTERPRETER: Program = {
  special: 'interpreter',
  leadingOptions: true,
  flags: { '-v': { does: 'look', special: '' } },
}

/** Java, .NET, Ruby, PHP and the other languages with a runtime. */
export const MANAGED: Family = {
  'mvn mvnw': {
    special: 'tasks',
    longOptions: true,
    values: {
      '-pl -P -T -rf': 'text',
      '-f -file': 'handed',
      '-Doutput -DoutputFile': 'output',
      '-s -settings': 'runs',
    },
    when: {
      ' -D(?:exec\\.|maven\\.ext|jvm=|argLine)|\\s[\\w.-]+:[\\w.-]+:[\\w.-]+': 'runs',
      ' install\\b': 'system',
      ' -Dexpression=(?:env|settings)\\b': 'private',
      ' (?:flyway:clean|liquibase:(?:dropAll|rollback))': 'destroy',
    },
    flags: { '-v -version': { special: '' } },
  },
  'gradle gradlew': {
    special: 'tasks',
    values: {
      '-x --exclude-task --tests --console --configuration --dependency -P -D': 'text',
      '-p --project-dir': 'chdir',
      '-I --init-script': 'runs',
    },
    flags: { '--scan': 'publish', '-v --status': { special: '' }, '--stop': { does: 'kill', special: '' } },
    when: { ' \\S*install': 'system', 'flyway(?:Clean|Undo)': 'destroy' },
  },
  'sbt lein ant': { special: 'tasks', when: { ' \\S*;|eval': 'runs' } },
  'javac kotlinc': { does: 'build', longOptions: true, values: { '-d': 'output', '-cp -classpath': 'text' } },
  java: {
    does: 'unknown',
    longOptions: true,
    leadingOptions: true,
    flags: { '-version': { does: 'look', operands: 'unknown' } },
  },
  'lua luajit Rscript julia elixir groovy tclsh': { special: 'interpreter', values: { '-e': 'code' } },
  javap: 'look',
  'ktlint detekt checkstyle': 'lint',
  dotnet: {
    switches: '--info --list-sdks --list-runtimes',
    when: { 'DeployOnBuild|PublishProfile|[-/]t(?:arget)?:publish': 'publish' },
    values: { '-o --output': 'output', '--filter -c --configuration': 'text' },
    commands: {
      'build pack clean msbuild': 'build',
      test: 'test',
      restore: 'install',
      sln: { commands: { list: 'look' } },
      tool: { commands: { restore: 'install', list: 'look' }, otherwise: 'add-package' },
      format: 'format',
      list: 'look',
      'run watch': { does: 'unknown build', when: OWN_PROGRAM },
      'add remove new workload': 'add-package',
      publish: 'publish',
      nuget: { does: 'publish', when: { ' delete ': 'destroy' } },
      ef: { does: 'change', verbs: { list: 'query', drop: 'destroy' }, when: { ' update 0\\b': 'destroy' } },
    },
  },
  ruby: {
    ...INTERPRETER,
    joined: '-i',
    values: { '-e': 'code', '-I -r': 'handed' },
    flags: { ...INTERPRETER.flags, '-c': { does: 'lint', special: '' } },
    when: { ' -\\w*v\\w* .': 'unknown' },
  },
  perl: {
    ...INTERPRETER,
    joined: '-i',
    values: { '-e -E': 'code', '-I -M -m -F': 'runs' },
    strict: true,
    switches: '-p -n -l -a -w -#',
  },
  php: {
    ...INTERPRETER,
    values: { '-r': 'code', '-d': 'php-setting', '-c': 'runs', '-S': 'serve' },
    flags: { '-v -m': { does: 'look', special: '' }, '-l': { does: 'lint', special: '' } },
  },
  'bundle bundler': {
    does: 'install',
    commands: {
      install: 'install',
      exec: { wraps: 0 },
      'list check outdated platform version': 'look',
      'show info': { prints: '~/.gem/ruby/gems/gem' },
      'add remove update': 'add-package',
    },
  },
  gem: {
    commands: {
      'list info search which contents env environment outdated': 'look',
      build: 'build',
      'push owner': 'publish',
      yank: 'destroy',
    },
    otherwise: { does: 'add-package', when: REMOVES_ALL },
  },
  'rails rake': {
    commands: RAILS_TASKS,
    otherwise: { special: 'tasks' },
    does: 'unknown',
    switches: '--trace',
    flags: { '-T --tasks': { does: 'lint' } },
    when: {
      ' db:(?:drop|reset|purge|rollback|truncate|migrate:(?:down|redo)|(?:schema|structure|fixtures):load)| VERSION=0\\b':
        'destroy',
      ' -[eEp] ': 'runs',
    },
  },
  'rspec cucumber phpunit pest behat': {
    does: 'test',
    values: { '-e --example --filter -t --tag': 'text', '-o --out': 'output' },
  },
  'rubocop standardrb brakeman phpcs phpmd erb_lint erblint haml-lint slim-lint reek bundler-audit': 'lint',
  'phpstan psalm srb steep': 'typecheck',
  'php-cs-fixer phpcbf pint': 'format',
  composer: {
    values: { '-d --working-dir': 'chdir' },
    switches: '-q -n --no-interaction',
    commands: {
      'install i': { special: 'install' },
      'show info outdated why depends validate audit licenses diagnose': 'look',
      'dump-autoload dumpautoload': 'build',
      'run run-script': { special: 'script' },
      'require remove update upgrade global create-project': 'add-package',
    },
    otherwise: { special: 'script' },
  },
  'artisan console': {
    rehearses: '--pretend',
    commands: {
      test: { does: 'test', when: { ' --env[ =](?!test)': 'change' } },
      'route:list migrate:status schedule:list event:list about list debug:router lint:twig lint:yaml lint:container':
        'lint',
      'config:clear route:clear view:clear': 'build',
      serve: 'serve',
      tinker: { does: 'unknown', special: 'snippet' },
      migrate: 'change',
      'doctrine:schema:update': { does: 'change', flags: { '-f --force': 'destroy' } },
      'migrate:fresh migrate:reset migrate:refresh migrate:rollback db:wipe doctrine:database:drop doctrine:schema:drop doctrine:fixtures:load queue:clear horizon:clear':
        'destroy',
    },
  },
  mix: {
    commands: {
      test: 'test',
      compile: 'build',
      format: 'format',
      'credo dialyzer': 'typecheck',
      'deps.get': 'install',
      'deps help deps.tree hex.outdated': 'look',
      'phx.routes ecto.migrations xref sobelow': 'lint',
      'docs deps.compile assets.build': 'build',
      coveralls: 'test',
      'ecto.drop ecto.reset ecto.rollback': 'destroy',
      'ecto.migrate ecto.create': 'change',
      'hex.publish': { does: 'publish', flags: { '--revert': 'destroy' } },
      'run eval': { does: 'unknown', special: 'snippet' },
    },
  },
  'dart flutter': {
    commands: {
      test: 'test',
      analyze: 'typecheck',
      format: 'format',
      'build compile clean gen-l10n doc': 'build',
      fix: 'format',
      run: { does: 'unknown', commands: { build_runner: { commands: { build: 'build' } } }, when: OWN_PROGRAM },
      'doctor devices': 'look',
      pub: { commands: { get: 'install', 'deps outdated': 'look', publish: 'publish' }, otherwise: 'add-package' },
    },
  },
  'jekyll middleman': {
    commands: { build: { does: 'build', values: { '-d --destination': 'clears' } }, serve: 'serve' },
  },
  'cabal stack dune lake gleam rebar3': {
    commands: { build: 'build', 'test runtest eunit': 'test', 'check compile': 'typecheck', 'fmt format': 'format' },
    values: { '--exec': 'runs' },
  },
}
