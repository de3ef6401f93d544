import { act, hostOf, noteLeak } from '../actions.ts'
import { type Call, emit, pathOf, raise } from '../call.ts'
import { DOWNLOADED, isUnknown, SECRET } from '../marks.ts'
import { has, valuesOf } from '../options.ts'
import { baseName } from '../paths.ts'

const CURL_BODIES =
  '-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string -T --upload-file'
const OUTPUTS = '-o --output'

const isPlainGet = (methods: string[]): boolean => methods.every((method) => /^(?:GET|HEAD|OPTIONS)$/i.test(method))
const fileNameOf = (url: string): string => baseName(url.replace(/[?#].*/, '')) || 'index.html'

function reach(call: Call, urls: readonly string[], sends: boolean): void {
  for (const url of urls) {
    if (/^file:/i.test(url)) {
      act(call, /[%?#{[]/.test(url) ? 'runs' : 'read', url.replace(/^file:(?:\/\/(?:localhost)?)?/i, ''))
    } else {
      const isWeb = /^https?:\/\//i.test(url) || !url.includes('://')
      const leaks = call.args.some((arg) => arg.includes(SECRET))
      emit(call, { kind: 'network', host: hostOf(url), sends: sends || !isWeb || leaks })
    }
  }
  noteLeak(call)
  // A secret in a header is how one signs in. In an address or a body it is being given away.
  const sent = [...urls.map((url) => url.replace(/\/\/[^/]*@/, '//')), ...valuesOf(call, `${CURL_BODIES} --post-data`)]
  const isLocal = urls.every((url) => /^(?:localhost|127\.0\.0\.1)$/.test(hostOf(url) ?? ''))
  if (!isLocal && sent.some((text) => text.includes(SECRET))) raise(call, 'leak')
  call.output = DOWNLOADED
}

function save(call: Call, file: string): void {
  act(call, 'write', file)
  const { written } = call.frame.line
  if (written.has(pathOf(call, file))) written.set(pathOf(call, file), DOWNLOADED)
}

export function curl(call: Call): void {
  const urls = [...call.operands, ...valuesOf(call, '--url')]
  reach(call, urls, has(call, CURL_BODIES) || !isPlainGet(valuesOf(call, '-X --request')))
  for (const value of valuesOf(call, `${CURL_BODIES} -H --header -w --write-out`)) {
    const file = /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(value)?.[1]
    if (file) act(call, 'read', file)
    if (value.includes('%output{')) act(call, 'runs')
  }
  const isSaved =
    has(call, `${OUTPUTS} -O --remote-name --remote-name-all`) && !valuesOf(call, OUTPUTS).includes('/dev/null')
  if (isSaved && urls.some((url) => /\{.*,|\[\w+-/.test(url))) act(call, 'unpack')
  const inside = { ...call, cwd: pathOf(call, valuesOf(call, '--output-dir').at(-1) ?? '.') }
  for (const file of valuesOf(call, OUTPUTS)) save(inside, file)
  if (has(call, '-O --remote-name --remote-name-all')) for (const url of urls) save(inside, fileNameOf(url))
}

export function wget(call: Call): void {
  const sends = has(call, '--post-data --post-file --body-data --body-file') || !isPlainGet(valuesOf(call, '--method'))
  reach(call, call.operands, sends)
  const inside = { ...call, cwd: pathOf(call, valuesOf(call, '-P --directory-prefix').at(-1) ?? '.') }
  const [file] = valuesOf(call, '-O --output-document').slice(-1)
  if (file !== undefined) save(call, file)
  else if (!has(call, '--spider')) {
    // wget numbers a new file sooner than overwrite an old one.
    act(inside, 'unpack')
    for (const url of call.operands) call.frame.line.written.set(pathOf(inside, fileNameOf(url)), DOWNLOADED)
  }
}

export function ghApi(call: Call): void {
  const [endpoint = ''] = call.operands
  const fields = valuesOf(call, '-f --raw-field -F --field')
  const hasBody = fields.length > 0 || has(call, '--input')
  const method = valuesOf(call, '-X --method').at(-1)?.toUpperCase() ?? (hasBody ? 'POST' : 'GET')
  for (const field of valuesOf(call, '-F --field')) if (field.includes('=@')) act(call, 'read', field.split('=@')[1])
  if (endpoint.includes('://') && hostOf(endpoint) !== 'api.github.com') act(call, 'host', endpoint)
  const query = fields.filter((field) => field.startsWith('query=')).join('\n')
  const isLookup = endpoint === 'graphql' && !!query && !/mutation|^query=@/im.test(query) && !isUnknown(query)
  if (method === 'DELETE' || /mutation[\s\S]{0,200}\bdelete/i.test(query)) act(call, 'destroy')
  else act(call, method === 'GET' || method === 'HEAD' || (isLookup && !has(call, '--input')) ? 'query' : 'change')
  call.output = DOWNLOADED
}
