import type { Family, Program } from './program.ts'
import { unknownUnless } from './signs.ts'

/** A tool whose action is its first word, with or without a dash. Only the listed ones look. */
const looksOnlyWith = (switches: string): Program => ({ strict: true, longOptions: true, switches })

export const MACOS: Family = {
  'sw_vers vm_stat system_profiler ioreg mdls': 'look',
  'open say pbcopy screencapture qlmanage': 'interactive',
  osascript: { does: 'interactive', special: 'snippet' },
  pbpaste: 'private',
  defaults: {
    switches: '-currentHost -g',
    commands: { 'read read-type domains find help': 'look', delete: 'destroy' },
    otherwise: 'system',
  },
  launchctl: {
    commands: {
      'list print print-cache print-disabled blame procinfo hostinfo managerpid manageruid managername error version help':
        'look',
      getenv: 'environment',
      reboot: 'shutdown',
      'bootout disable remove unload': { does: 'system', when: { ' system\\b|/LaunchDaemons/': 'outage' } },
    },
    otherwise: 'system',
  },
  diskutil: {
    does: 'system',
    verbs: {
      'list info information activity listFilesystems': 'look',
      'erase* zeroDisk randomDisk secureErase partitionDisk reformat delete*': 'wipe',
      force: 'outage',
    },
  },
  hdiutil: {
    commands: { 'info imageinfo verify checksum isencrypted help': { operands: 'list' }, erasekeys: 'destroy' },
    otherwise: 'system',
  },
  tmutil: {
    verbAt: 0,
    does: 'system',
    verbs: {
      'list* latestbackup destinationinfo isexcluded machinedirectory status version': 'look',
      'delete* thin* removedestination': 'destroy',
      disable: 'weaken',
    },
  },
  security: {
    verbAt: 0,
    does: 'system',
    verbs: {
      'find-certificate find-identity verify-cert dump-trust-settings show-keychain-info help': 'look',
      'find-*-password dump-keychain export': 'secret',
      'delete-*': 'destroy',
    },
  },
  csrutil: { commands: { status: 'look' }, otherwise: 'weaken' },
  spctl: {
    ...looksOnlyWith('-status -assess -a -v -vv -vvv -verbose'),
    values: { '-t -type': 'text' },
    flags: { '-master-disable -global-disable': 'weaken' },
  },
  networksetup: {
    does: 'system',
    longOptions: true,
    flags: {
      '-listallnetworkservices -listallhardwareports -listnetworkserviceorder -getinfo -getdnsservers -getwebproxy -getairportnetwork -getcomputername':
        { does: 'look', strict: true },
    },
  },
  scutil: { ...looksOnlyWith('-dns -proxy -nwi'), values: { '-get -r': 'text' }, when: { '^ $': 'interactive' } },
  pkgutil: {
    ...looksOnlyWith('-pkgs -packages -files -pkg-info -file-info -check-signature -payload-files'),
    flags: { '-forget': 'destroy' },
  },
  pmset: { does: 'system', flags: { '-g': { does: 'look' } } },
  dscl: {
    ...looksOnlyWith('-read -readall -list -search'),
    when: { '^ \\S*$| (?:create|delete|append|merge|change|passwd)': 'system', ' -?delete ': 'destroy' },
  },
  codesign: { ...looksOnlyWith('-d -dv -dvv -dvvv -v -vv -display -verify -verbose -deep -strict'), operands: 'list' },
  xattr: { operands: 'list', flags: { '-w -d -c': { operands: 'attributes', does: 'system' } } },
  plutil: {
    does: 'unknown',
    longOptions: true,
    operands: 'read',
    flags: { '-p -lint': { does: 'look', strict: true } },
  },
  sips: { strict: true, operands: 'read', values: { '-g --getProperty': 'text' } },
  lipo: { ...looksOnlyWith('-info -archs -detailed_info'), operands: 'read' },
  log: { commands: { 'show stream': 'look', erase: 'destroy' }, otherwise: 'system' },
  ditto: { special: 'sync' },
  'softwareupdate installer systemsetup mdutil': 'system',
  'nvram profiles': { does: 'system', flags: { '-c -d -D -R': 'destroy' }, when: { '^ remove': 'destroy' } },
  'fdesetup socketfilterfw': unknownUnless('^ disable| --setglobalstate off', 'weaken'),
  startosinstall: unknownUnless(' --eraseinstall'),
  'xcode-select': looksOnlyWith('-p -print-path -v'),
}
