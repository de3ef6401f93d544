import type { Family, Program } from './program.ts'

/** A tool whose subcommands go by their usual names. */
const USUAL: Program = {
  commands: {
    'build compile': 'build',
    'test spec': 'test',
    check: 'typecheck',
    'fmt format': 'format',
    version: 'look',
  },
  when: { ' (?:flash|upload|deploy|publish)\\b| --upload': 'publish' },
}

/** The toolchains of less common languages, boards and documents. */
export const TOOLCHAINS: Family = {
  'nim nimble crystal shards dub fpm odin v raco scala-cli xmake colcon west idf.py arduino-cli': USUAL,
  'cross trunk scarb zola typst': USUAL,
  // Its tests deploy to the cluster that the project names.
  anchor: { commands: { build: 'build', 'test deploy': 'publish' } },
  'pio platformio': { commands: { 'run check': 'build' }, when: { ' (?:upload|erase|program)': 'publish' } },
  'mage mill bb': { special: 'tasks', flags: { '-l': { special: '' }, '-e': 'runs' } },
  scons: { does: 'build', when: { ' (?:(?:un)?install|deploy|publish)\\b': 'system' } },
  melos: { commands: { 'bootstrap bs': 'install', analyze: 'typecheck', test: 'test', run: { special: 'tasks' } } },
  fvm: { commands: { 'list ls': 'look' }, otherwise: { wraps: 0 } },
  opam: { commands: { 'list show': 'look', exec: { wraps: 0 } }, otherwise: 'system' },
  'rbenv nodenv goenv jenv': { commands: { 'versions version which root prefix': 'look', exec: { wraps: 0 } } },
  'gfortran nvcc iverilog verilator glslangValidator msgfmt': { does: 'build', values: { '-o': 'output' } },
  'autoreconf autoconf automake doxygen': 'build',
  'latexmk pdflatex xelatex lualatex tectonic asciidoctor': {
    does: 'build',
    longOptions: true,
    values: { '-e -r': 'runs' },
    when: { 'shell-escape|write18|latex=': 'runs' },
  },
}
