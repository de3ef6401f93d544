import { expect, test } from 'vitest'
import { Permissions } from './permissions.ts'

// The real client refuses this mode to root, which is who runs the tests in a container.
test("a custom subagent's first call is in bypassPermissions mode when the user is, so that it raises no prompt", () => {
  const permissions = new Permissions()
  permissions.setMode('bypassPermissions')
  expect(permissions.of('new agent').mode).toBe('bypassPermissions')
})
