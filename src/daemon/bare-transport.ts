import { getSystemErrorName } from 'node:util'
import type { Transport } from './transport.ts'

// To load node:http takes half as long as Node's whole start, and node:net a quarter, which is all that `gaffer hook`
// may add. This speaks HTTP/1.0 through the pipe that lies beneath both. Node does not promise to keep that, so it
// is used only on the releases that it has been run on.
const TRIED_UP_TO_MAJOR = 26

interface Request {
  oncomplete?(status: number): void
}

interface Pipe {
  connect(request: Request, path: string): number
  writeUtf8String(request: Request, text: string): number
  readStart(): number
  close(): void
  /** With no bytes, the other end has closed. */
  onread?(bytes?: ArrayBuffer): void
}

interface Bindings {
  pipe_wrap: { Pipe: new (type: number) => Pipe; PipeConnectWrap: new () => Request; constants: { SOCKET: number } }
  stream_wrap: { WriteWrap: new () => Request }
}

const binding = <Name extends keyof Bindings>(name: Name): Bindings[Name] =>
  (process as unknown as { binding(name: Name): Bindings[Name] }).binding(name)

/** Sends `request`, and resolves with all that comes back before the socket closes. */
function exchange(socketPath: string, request: string, timeoutMs: number): Promise<Buffer> {
  const { Pipe, PipeConnectWrap, constants } = binding('pipe_wrap')
  const { WriteWrap } = binding('stream_wrap')
  const pipe = new Pipe(constants.SOCKET)
  let timer: NodeJS.Timeout | undefined

  return new Promise<Buffer>((resolve, reject) => {
    const succeeded = (status: number): boolean => {
      const code = status < 0 ? getSystemErrorName(status) : undefined
      if (code) reject(Object.assign(new Error(`${code}: ${socketPath}`), { code }))
      return !code
    }
    const send = (status: number): void => {
      const writing = Object.assign(new WriteWrap(), { oncomplete: succeeded })
      if (!succeeded(status) || !succeeded(pipe.writeUtf8String(writing, request))) return
      timer = setTimeout(() => reject(new Error(`The daemon gave no answer within ${timeoutMs} ms.`)), timeoutMs)
      pipe.readStart()
    }
    const chunks: Buffer[] = []
    pipe.onread = (bytes) => (bytes ? chunks.push(Buffer.from(bytes)) : resolve(Buffer.concat(chunks)))
    succeeded(pipe.connect(Object.assign(new PipeConnectWrap(), { oncomplete: send }), socketPath))
  }).finally(() => {
    clearTimeout(timer)
    pipe.close()
  })
}

const overPipe: Transport = async ({ socketPath, path, headers, body, timeoutMs }) => {
  const fields = Object.entries({ ...headers, 'content-length': Buffer.byteLength(body) })
  const lines = [`POST ${path} HTTP/1.0`, ...fields.map(([name, value]) => `${name}: ${value}`), '', body]
  const answer = await exchange(socketPath, lines.join('\r\n'), timeoutMs)
  const [head = '', text = ''] = answer.toString().split('\r\n\r\n')
  return { status: text ? Number(head.split(' ')[1]) : undefined, text }
}

/** For a process that makes one call and exits. It heeds no signal. */
export const bareTransport = Number.parseInt(process.versions.node, 10) <= TRIED_UP_TO_MAJOR ? overPipe : undefined
