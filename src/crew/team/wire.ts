export const MCP_PATH = '/mcp'

/** Keys of a tool call's `_meta`. A plain MCP client sends neither. */
export const EPOCH_KEY = 'gaffer/epoch'
export const REQUEST_KEY = 'gaffer/request'
