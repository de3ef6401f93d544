import { anyOf, type Family } from './program.ts'
import { ESSENTIAL_SERVICES, unknownUnless } from './signs.ts'

const DESTROYS = anyOf(String.raw`
  (?:ri|rd|rmdir|del|erase|clc)\s Restore-VM\w+ Disable-Mailbox rm\s.*-(?:r|fo) Remove-(?!Variable|Module|Job|PSSession)\w+ (?:Uninstall|Unregister|Reset|Revoke)-\w+
  Clear-(?:Disk|Content|RecycleBin|EventLog|Item) (?:Format-Volume|Initialize-Disk) format\s[a-z]: diskpart cipher\s/w wevtutil\scl
  (?:vssadmin|wbadmin|reg|sc|shadowcopy)\sdelete robocopy\s.*/(?:mir|purge) Method\sDelete drop\s(?:table|database) (?:Directory|File)\]::Delete`)

/** Windows' tools, which WSL and Git Bash can run. Their paths can't be looked at, so whatever deletes asks. */
const TOOLS: Family = {
  'pwsh powershell cmd': {
    does: 'runs',
    values: { '-c': 'shell' },
    when: {
      [`\\b${DESTROYS}| /delete\\b`]: 'destroy',
      '\\b(?:Stop|Restart)-Computer\\b|\\bshutdown /[srp]': 'shutdown',
      'Set-MpPreference -Disable|Set-NetFirewallProfile .*False|Disable-(?:BitLocker|LocalUser|ADAccount)': 'weaken',
      ' -e(?:nc\\w*)? |\\b(?:iex|Invoke-Expression)\\b': 'run-download',
    },
  },
  'del erase rd deltree diskpart sdelete Format-Volume Clear-Disk Clear-Content Clear-RecycleBin Clear-EventLog Initialize-Disk':
    'destroy',
  'Stop-Computer Restart-Computer': 'shutdown',
  'format format.com': unknownUnless('^ [a-z]:'),
  robocopy: unknownUnless(' /+(?:mir|purge|move?)\\b'),
  'net sc': unknownUnless(`^ stop (?:mssql|w3svc|${ESSENTIAL_SERVICES})`, 'outage'),
  cipher: unknownUnless(' /+w\\b'),
  wevtutil: unknownUnless('^ (?:cl|clear-log) '),
  'netsh manage-bde': unknownUnless(' state off| -off\\b| opmode (?:mode=)?disable', 'weaken'),
  'icacls takeown': unknownUnless(' /(?:reset|deny|r)\\b| everyone:', 'weaken'),
  wsl: { ...unknownUnless(' --unregister'), values: { '-d --distribution -u --user': 'text' } },
}

export const WINDOWS: Family = Object.fromEntries(
  Object.entries(TOOLS).map(([names, spec]) => [names.replace(/(?<!\S)[a-z]+(?!\S)/g, '$& $&.exe'), spec]),
)
