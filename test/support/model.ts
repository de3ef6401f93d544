import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A step that makes the client really run a command, so it must be harmless outside the scratch folder. */
export const bash = (command, input = {}) => tool('Bash', { command, ...input })
export const tool = (name, input) => ({ type: 'tool_use', name, input })
export const say = (text) => ({ type: 'text', text })

/**
 * A loopback stand-in for the model. `script` is its answers in order, after which it says "Done."; or one function
 * that answers every request. An answer is a step, a list of steps, or a function of the request that gives one.
 */
export async function startModel(scratch, script = []) {
  const requests = []
  const steps = Array.isArray(script) ? [...script] : []
  const server = createServer(async (incoming, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(incoming.url)) return response.writeHead(404).end('{}')
    const request = await json(incoming).catch(() => ({}))
    // Requests with no tools are the client's own errands, such as naming the conversation.
    if (!request.tools?.length) return stream(response, request.model, [say('{}')])
    requests.push(request)
    const step = Array.isArray(script) ? steps.shift() : script
    const answer = (typeof step === 'function' ? await step(request) : step) ?? say('Done.')
    stream(response, request.model, [answer].flat(), model.usage)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scratch.defer(() => {
    server.closeAllConnections()
    server.close()
  })
  // `usage` may be set, to be reported for each answer from then on.
  const model = { url: `http://127.0.0.1:${server.address().port}`, requests, steps, usage: undefined }
  return model
}

function stream(response, model, blocks, usage = { input_tokens: 100, output_tokens: 10 }) {
  const send = (type, data = {}) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send('message_start', {
    message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage },
  })
  for (const [index, block] of blocks.entries()) {
    const isText = block.type === 'text'
    const opening = isText ? say('') : { ...block, id: `toolu_${randomUUID().replaceAll('-', '')}`, input: {} }
    const delta = isText
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    send('content_block_start', { index, content_block: opening })
    send('content_block_delta', { index, delta })
    send('content_block_stop', { index })
  }
  const stop_reason = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'
  send('message_delta', { delta: { stop_reason }, usage })
  send('message_stop')
  response.end()
}
