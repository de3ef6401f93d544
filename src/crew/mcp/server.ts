import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { BUILD } from '../../core/build.ts'
import { outcomeOf } from '../errors.ts'
import { CREW_TOOLS } from '../table.ts'
import { TEAMMATE_NOTE } from '../wording.ts'

export interface ToolRequest {
  name: string
  args: Record<string, unknown>
  meta: Record<string, unknown>
  signal: AbortSignal
}

/** A tool that is served beside the crew's, such as one that takes a host's hook events. No model is shown it. */
export interface ExtraTool {
  name: string
  serve(request: ToolRequest): Promise<CallToolResult>
}

const LISTINGS: Tool[] = CREW_TOOLS.map(({ readOnly, ...listing }) => ({
  ...listing,
  annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
}))

const INSTRUCTIONS = `Message other agent windows, and share tasks, locks and notes with them. About what these tools return: ${TEAMMATE_NOTE}`

/** The team server makes an MCP server for each request, and this is the costly part of one. */
const jsonSchemaValidator = new AjvJsonSchemaValidator()

/** The crew's tools over MCP, for the proxy and the team server alike. `serve` fails with a `CrewError`. */
export function createMcpServer(serve: (request: ToolRequest) => Promise<unknown>, extras: ExtraTool[] = []): Server {
  const server = new Server(
    { name: 'gaffer', version: BUILD.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator },
  )
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: LISTINGS }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const request = { name: params.name, args: params.arguments ?? {}, meta: params._meta ?? {}, signal }
    const extra = extras.find(({ name }) => name === params.name)
    if (extra) return extra.serve(request)
    const outcome = await outcomeOf(() => serve(request))
    const isError = 'error' in outcome
    const structuredContent = (isError ? outcome : outcome.result) as Record<string, unknown>
    return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent, isError }
  })
  return server
}
