import * as z from 'zod/mini'
import { TOOLS } from './tools/catalog.ts'

export interface ToolListing {
  name: string
  description: string
  inputSchema: { type: 'object'; [keyword: string]: unknown }
  readOnly: boolean
}

/** The tools as plain data, for the mod and for MCP's `tools/list`. */
export const CREW_TOOLS: ToolListing[] = Object.entries(TOOLS).map(([name, { description, input, readOnly }]) => {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    // Every token here is sent with each of the model's requests.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      delete jsonSchema.minLength
      delete jsonSchema.maxLength
    },
  })
  return { name, description, inputSchema: { ...schema, type: 'object' }, readOnly }
})
