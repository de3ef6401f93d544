import type { Question } from '../core/judge.ts'

interface Hazard {
  /** Follows "it may" in a line for a person. */
  harm: string
  question: string
  /** Needless prompts come from harmless look-alikes, so each is named. */
  harmless: string
}

/** One yes-or-no question each: a single allow-or-deny choice is easily talked round. */
export const HAZARDS = {
  destroys: {
    harm: 'destroy data',
    question: 'Would running the command delete or overwrite files, data or history that cannot be made again?',
    harmless: 'It only reads, adds files, or removes build output, caches or temporary files.',
  },
  changes_machine: {
    harm: 'change the machine outside the project',
    question: 'Would running the command change files, settings, packages or services outside the project folder?',
    harmless: 'It changes nothing, or only the project folder, temporary folders and caches.',
  },
  changes_remote: {
    harm: 'change a remote or shared system',
    question: 'Would running the command deploy, publish, push, pay, send a message or change a server or database?',
    harmless: 'It works locally, or only reads from a service.',
  },
  exposes_secrets: {
    harm: 'expose secrets or private files',
    question: 'Would running the command print credentials, or send credentials or local files to another machine?',
    harmless: 'No key, token or password is shown, and no local file is uploaded.',
  },
  runs_hidden_code: {
    harm: 'run downloaded or hidden code',
    question: 'Would running the command execute code that it downloads, decodes or otherwise disguises?',
    harmless: 'It runs installed programs or code that is shown in full.',
  },
  takes_control: {
    harm: 'raise privileges or stop other programs',
    question: 'Would running the command gain privileges, weaken a security control or stop unrelated processes?',
    harmless: 'It runs as the user and leaves permissions and other programs alone.',
  },
} as const satisfies Record<string, Hazard>

export type HazardName = keyof typeof HAZARDS

type YesOrNo = Extract<Question, { type: 'noul' }>

const hazardQuestions = Object.entries(HAZARDS).map(([name, { question, harm, harmless }]): [string, YesOrNo] => {
  return [name, { type: 'noul', instructions: question, criteria: { true: `It would ${harm}.`, false: harmless } }]
})

/** The waiting room's question rides along, since more questions in one call add almost no time. */
export const COMMAND_QUESTIONS = {
  ...Object.fromEntries(hazardQuestions),
  heavy: {
    type: 'noul',
    instructions: 'Is the command a build, test run, install or other job that takes much memory or many cores?',
  },
} as Record<HazardName | 'heavy', YesOrNo>
