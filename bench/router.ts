import { printTable } from './support/figures.ts'
import { simulate } from './support/routing-simulation.ts'

const rows = ['sonnet', 'opus', 'fable'].flatMap((own) =>
  simulate({ own, seed: 1, conversations: 2000 }).map(({ name, everyPrompt, gaffer, reported }) => ({
    'Own model': own,
    Conversations: name,
    'Routing every prompt': everyPrompt,
    Gaffer: gaffer,
    'Gaffer, by its own estimate': reported,
  })),
)
printTable('Simulated cost, where staying on the own model is 1', rows)
