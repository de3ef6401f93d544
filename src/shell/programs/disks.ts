import type { Family } from './program.ts'
import { unknownUnless } from './signs.ts'

/** Disks, volumes and their images, besides those that system.ts formats. */
export const DISKS: Family = {
  'nwipe scrub sg_format sg_sanitize mkudffs': 'destroy',
  'resize2fs ntfsresize': unknownUnless(' \\d+[KMGT]\\b| -M\\b'),
  nvme: unknownUnless('^ (?:format|sanitize|write\\S*|dsm|detach-ns) '),
  hdparm: unknownUnless(' --(?:security-erase|trim-sector|write-sector|make-bad|dco-restore)'),
  badblocks: unknownUnless(' -[a-z]*w'),
  'xfs_repair ntfsclone': unknownUnless(' -[LO]\\b| --overwrite'),
  'e2fsck fsck': unknownUnless(' -[a-z]*y.* /dev/| /dev/.* -[a-z]*y'),
  'ddrescue dcfldd dc3dd bmaptool partclone.restore': unknownUnless(
    '[ =]/dev/(?:[shv]d|nvme|r?disk|mmc)\\S*(?: \\S+\\.(?:log|map))?$',
  ),
  'qemu-img': {
    commands: { create: { does: 'unknown', operands: 'write text', values: { '-f -F -b -o': 'text' } } },
    when: { ' --shrink|^ snapshot .*-[ad] ': 'destroy' },
  },
  'ceph ceph-volume rbd rados gluster': unknownUnless(' (?:zap|cleanup|osd (?:out|down|lost)|fs fail|volume stop)\\b'),
  'snapper timeshift': unknownUnless(' (?:undochange|--restore)\\b'),
  'fastboot flashrom esptool esptool.py': unknownUnless(
    ' (?:-w|-E|flash|format|flashing unlock|oem unlock|write.flash)\\b',
  ),
  'storcli storcli64 megacli perccli': unknownUnless(' -Cfg(?:Clr|LdDel)| start init'),
  ipmitool: unknownUnless(' power (?:off|cycle|soft)| sel clear', 'outage'),
  drbdadm: unknownUnless(' (?:create-md|invalidate|--discard-my-data)'),
  'iscsiadm exportfs': unknownUnless(' (?:--logout|-u|-ua|-au)(?= |$)', 'outage'),
  multipath: unknownUnless(' -f\\b', 'outage'),
}
