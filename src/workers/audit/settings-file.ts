import type { Table } from '../../config/tables.ts'

/** One of an agent's settings files. */
export interface SettingsFile {
  data: Table
  root: string
  home: string
}

export interface Fault {
  kind: string
  message: string
  /** The value at fault, by which its line is found. */
  value: string
}
