/** What is known of environment variables and of where programs are kept. In a list, `*` stands for anything. */
export const ENVIRONMENT = {
  secret: `*SECRET* *TOKEN *TOKEN_* *PASSWORD* *PASSWD* *PASSPHRASE* *_PASS *_PWD *_KEY *APIKEY* *_KEY_ID *CREDENTIAL*
    *_AUTH *_PAT *_DSN *_COOKIE *DATABASE_UR* *DB_URL *DB_URI MONGO*_UR* REDIS_URL POSTGRES*_URL MYSQL_URL AMQP_URL
    *CONNECTION_STRING *WEBHOOK_URL *API_KEY_* *ACCESS_KEY_* *PRIVATE_KEY_*`,
  /** Always set, to one plain word. */
  tokens: '$ ? # ! PPID RANDOM UID EUID USER LOGNAME LINENO SECONDS BASHPID HOSTNAME OSTYPE PIPESTATUS pipestatus',
  /** The value that a variable usually has. It is good enough for a read, and for no more. */
  usual: {
    TMPDIR: '/tmp',
    PATH: '/usr/bin',
    GOPATH: '~/go',
    GOROOT: '/usr/local/go',
    GOMODCACHE: '~/go/pkg/mod',
    CARGO_HOME: '~/.cargo',
    NVM_DIR: '~/.nvm',
    JAVA_HOME: '/usr/lib/jvm',
    XDG_CONFIG_HOME: '~/.config',
    PYTHONPATH: '.',
    NODE_PATH: '.',
  } as Record<string, string>,
  /** These tell a tool where its output goes. */
  outputs: 'BUILD_PATH CARGO_TARGET_DIR COVERAGE_FILE NODE_V8_COVERAGE PLAYWRIGHT_*_OUTPUT_* PLAYWRIGHT_HTML_REPORT',
  /** Lists of folders from which code is loaded. */
  searchPaths: 'PATH PYTHONPATH NODE_PATH RUBYLIB PERL5LIB PERLLIB CLASSPATH MYPYPATH',
  /** These change what a program runs, or where it acts. */
  steering: `path cdpath fpath HOME PWD OLDPWD IFS ENV BASH_ENV BASHOPTS SHELLOPTS BASH_FUNC* BASH_CMDS BASH_ALIASES CDPATH
    GLOBIGNORE ZDOTDIR PS0 PS4 PROMPT* NULLCMD READNULLCMD SHELL .SHELLFLAGS LD_* DYLD_* GCONV_PATH *PAGER *EDITOR VISUAL BROWSER LESS*
    MAN* GIT_* SSH_* GH_HOST GH_PATH *ASKPASS *_OPTIONS *OPTS *OPT *FLAGS MAKE MAKEFILES CC CXX CPP LD AR AS FC RUSTC RUSTDOC RUSTFMT
    *_WRAPPER *_RUNNER *_LINKER *_COMMAND *_CMD *_SHELL *_CONFIG *_CONFIG_* KUBECONFIG KUBECTL_* HELM_* TF_CLI_* *RC
    *_PROXY *_proxy npm_config_* NPM_CONFIG_* YARN_* PNPM_HOME BUN_* COREPACK_* PIP_* UV_*INDEX* UV_PROJECT* UV_PYTHON*
    PYTHONSTARTUP PYTHONHOME PYTHONINSPECT PYTHONUSERBASE PYTHONWARNINGS PYTHONBREAKPOINT PYTEST_PLUGINS PERL5DB
    GOPROXY GOENV GOTOOLCHAIN GOBIN GOCACHEPROG CARGO_HOME CARGO_ALIAS_* CARGO_REGISTR* RUSTUP_HOME CURL_HOME WGETRC DOTNET_STARTUP_HOOKS
    BUNDLE_* GEM_* DOCKER_HOST PGHOST* PGSERVICE* MYSQL_HOST AWS_ENDPOINT* *_EXTERNAL_DIFF RSYNC_* TAPE GZIP ZIPOPT UNZIP XDG_*
    FZF_* HUSKY* SKIP LEFTHOOK* PRE_COMMIT_* OVERCOMMIT_* CLAUDE_CONFIG_DIR CODEX_HOME RAILS_ENV`,
  /** Settings of those that are harmless all the same, as regular expressions. */
  harmless: [
    '\\w*PAGER=(?:cat|less|)',
    '(?:GIT_\\w*)?EDITOR=(?:true|:|cat)',
    'GIT_(?:(?:AUTHOR|COMMITTER)_\\w+=.*|(?:TERMINAL_PROMPT|OPTIONAL_LOCKS|TRACE\\w*|CURL_VERBOSE|LFS_SKIP_SMUDGE)=\\d)',
    'NODE_OPTIONS=(?: ?--(?:max[-_]old[-_]space[-_]size=\\d+|experimental-(?:vm-modules|strip-types)|no-\\w+|trace-\\w+|enable-source-maps|openssl-legacy-provider))*',
    'GOFLAGS=(?: ?-(?:mod|count|tags|buildvcs|p|race|v|trimpath)(?:=[\\w,]+)?)*',
    'GOTOOLCHAIN=(?:local|auto|go[\\d.]+)',
    'GOPROXY=(?:off|direct)',
    'RUST(?:DOC)?FLAGS=(?: ?(?:-[DAW] ?|--cfg[ =])[\\w:-]+)*',
    '(?:C|CXX|CPP|LD)FLAGS=(?: ?-(?:[OgDIlL]|W(?![lpa],)|std=|fsanitize=)[\\w=,./+-]*)*',
    '(?:JAVA|GRADLE|MAVEN)_OPTS=(?: ?-Xm[sx]\\w+)*',
    '(?:CC|CXX)=(?:gcc|g\\+\\+|clang|clang\\+\\+)(?:-\\d+)?',
    '(?:A|L|M|T|UB)SAN_OPTIONS=(?:\\w+=\\d+[:, ]?)*',
    'RAILS_ENV=(?:test|development)',
    'PYTHONWARNINGS=\\w+',
    'BUNDLE_GEMFILE=\\w[\\w/-]*(?:\\.gemfile)?',
    '(?:SRC|\\w+_SRC|RC)=.*',
  ],
  /** Removing one of these changes what commands mean. */
  needed: ['PATH', 'HOME', 'IFS', 'PWD'],
  installedFolders: `/bin /sbin /usr/bin /usr/sbin /usr/libexec /usr/local/bin /usr/local/sbin /usr/local/*/bin /usr/lib/*/bin /opt/*/bin
    /snap/bin /nix/store/*/bin /home/linuxbrew/*/bin ~/.local/bin ~/go/bin ~/.cargo/bin ~/.bun/bin ~/.deno/bin ~/.volta/bin
    ~/.dotnet ~/.dotnet/tools ~/.nvm/*/bin ~/.pyenv/*/bin ~/.pyenv/shims ~/.rbenv/shims ~/.asdf/shims ~/.rustup/*/bin
    ~/.local/share/mise/* ~/.sdkman/*/bin`,
  /** Where a project's package managers put programs. */
  toolFolders: '*/node_modules/.bin */.venv*/bin */venv/bin */env/bin */.tox/*/bin */vendor/bin',
  /** Files that only put a toolchain on the path when they are sourced. */
  activators:
    './*bin/activate ~/.nvm/nvm.sh ~/.cargo/env ~/.local/bin/env ~/.asdf/asdf.sh ~/.sdkman/bin/sdkman-init.sh ~/*/etc/profile.d/conda.sh',
}
