import type { Family, Program } from './program.ts'
import { unknownUnless } from './signs.ts'

/** Their options can name programs to run, so only the usual ones are taken. */
const LOOKS: Program = {
  strict: true,
  operands: 'maybe-read maybe-read',
  switches: '-v -q -p -s -u -G --stat --git --summary --graph --no-graph --patch --no-pager',
  values: { '-r --rev --revisions -l -n --limit --from --to': 'text' },
}

/** Version control other than git. The guard can't see their state, so whatever discards work asks. */
export const VERSIONING: Family = {
  'hg sl': {
    commands: {
      'status st log diff summary heads branches annotate': LOOKS,
      'revert purge clean strip rollback': 'destroy',
      'update up checkout goto': { does: 'unknown', flags: { '-C --clean': 'destroy' } },
      push: { does: 'push', flags: { '-f --force': 'force-push' } },
    },
  },
  svn: {
    commands: {
      'status st info log diff blame': { ...LOOKS, when: { '://': 'network' } },
      revert: 'destroy',
      cleanup: { does: 'unknown', flags: { '--remove-unversioned --remove-ignored': 'destroy' } },
    },
  },
  p4: { does: 'unknown', when: { '^(?!.* -[nak]\\b).* (?:revert|clean|sync -f)\\b': 'destroy' } },
  'fossil bzr brz darcs pijul': unknownUnless('^ (?:revert|clean|clean-tree|uncommit|unrecord)\\b'),
  jj: {
    commands: {
      'status st log diff show root': LOOKS,
      'abandon restore undo': 'history',
      'op operation util': unknownUnless(' abandon| gc .*now', 'lose-history'),
    },
  },
  'git-filter-repo bfg': 'lose-history',
}
