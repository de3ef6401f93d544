import type { Family, Program } from './program.ts'

/** A tool whose subcommands go by their usual names. */
const USUAL: Program = {
  commands: {
    'build compile': 'build',
    'test spec': { does: 'test', operands: 'test-file' },
    check: 'typecheck',
    'fmt format': 'format',
    version: 'look',
  },
  when: { '[ =-](?:flash|upload|deploy|publish)\\b': 'publish' },
}

/** The toolchains of less common languages, boards and documents. */
export const TOOLCHAINS: Family = {
  'nimble crystal shards dub fpm odin v raco scala-cli xmake colcon west idf.py cross scarb zola': USUAL,
  nim: { ...USUAL, flags: { '-r --run': 'unknown' } },
  'arduino-cli': { ...USUAL, flags: { '-u': 'publish' } },
  trunk: { ...USUAL, values: { '-d --dist': 'clears' } },
  typst: { commands: { compile: { does: 'build', operands: 'handed output' } } },
  // Its tests deploy to the cluster that the project names.
  anchor: { commands: { build: 'build', 'test deploy': 'publish' } },
  'pio platformio': { commands: { 'run check': 'build' }, flags: { '-t --target': 'publish' } },
  'mage mill bb': { special: 'tasks', flags: { '-l': { special: '' }, '-e': 'runs' } },
  scons: { does: 'build', when: { ' (?:(?:un)?install|deploy|publish)\\b': 'system' } },
  melos: { commands: { 'bootstrap bs': 'install', analyze: 'typecheck', test: 'test', run: { special: 'tasks' } } },
  fvm: { commands: { 'list ls': 'look' }, otherwise: { wraps: 0 }, when: { '^ (?!flutter |dart |list|ls)': 'system' } },
  opam: { commands: { 'list show': 'look', exec: { wraps: 0 } }, otherwise: 'system' },
  'rbenv nodenv goenv jenv': { commands: { 'versions version which root prefix': 'look', exec: { wraps: 0 } } },
  'gfortran nvcc iverilog verilator glslangValidator msgfmt': { does: 'build', values: { '-o': 'output' } },
  'autoreconf autoconf automake doxygen': 'build',
  'latexmk pdflatex xelatex lualatex tectonic asciidoctor': {
    does: 'build',
    longOptions: true,
    values: { '-e -r': 'runs' },
    flags: { '-cd': 'unknown' },
    when: { 'shell-escape|write18|latex=': 'runs' },
  },
}
