import { connect } from 'node:net'

/** One kept-alive connection, lean enough that a load generator on the same machine leaves the daemon its share. */
export function socketClient(path) {
  const socket = connect(path)
  let pending
  let received = Buffer.alloc(0)
  socket.on('data', (chunk) => {
    received = Buffer.concat([received, chunk])
    const start = received.indexOf('\r\n\r\n') + 4
    const length = Number(/content-length: (\d+)/.exec(received.toString('latin1', 0, start))?.[1])
    if (!(received.length >= start + length)) return
    const answer = JSON.parse(received.toString('utf8', start))
    received = Buffer.alloc(0)
    pending.resolve(answer)
  })
  socket.on('error', (error) => pending?.reject(error))
  return {
    post(name, request) {
      const body = JSON.stringify(request)
      socket.write(
        `POST /${name} HTTP/1.1\r\nHost: gaffer\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      )
      return new Promise((resolve, reject) => {
        pending = { resolve, reject }
      })
    },
    close: () => socket.destroy(),
  }
}
