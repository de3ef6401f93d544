import { extname } from 'node:path'

const EXTENSIONS: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py pyi',
  Go: 'go',
  Rust: 'rs',
  Java: 'java',
  Kotlin: 'kt kts',
  Scala: 'scala',
  Swift: 'swift',
  C: 'c h',
  'C++': 'cc cpp cxx hh hpp',
  'C#': 'cs',
  'F#': 'fs',
  'Objective-C': 'm mm',
  Ruby: 'rb',
  PHP: 'php',
  Dart: 'dart',
  Elixir: 'ex exs',
  Erlang: 'erl',
  Haskell: 'hs',
  OCaml: 'ml mli',
  Clojure: 'clj cljs',
  Lua: 'lua',
  Perl: 'pl pm',
  R: 'r',
  Julia: 'jl',
  Zig: 'zig',
  Nix: 'nix',
  Solidity: 'sol',
  Shell: 'sh bash zsh',
  PowerShell: 'ps1',
  SQL: 'sql',
  Vue: 'vue',
  Svelte: 'svelte',
  Astro: 'astro',
  HTML: 'html htm',
  CSS: 'css scss sass less',
  Terraform: 'tf',
  Protobuf: 'proto',
  Markdown: 'md mdx',
}

const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) => list.split(' ').map((name) => [`.${name}`, language])),
)

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(extname(path).toLowerCase())
}
