export const MCP_PATH = '/mcp'

/** The key in a tool call's `_meta` under which an MCP client may give a request's id. */
export const REQUEST_KEY = 'gaffer/request'

/**
 * Gaffer's own machines post a bare `Request` under this type and get an `Outcome`, at the same address.
 * A wake takes three requests, each of which would otherwise set up an MCP server.
 */
export const DIRECT_TYPE = 'application/vnd.gaffer.v1+json'
