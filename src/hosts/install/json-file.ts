import { isDeepStrictEqual } from 'node:util'
import { getNodeValue, type JSONPath } from 'jsonc-parser'
import { messageOf } from '../../core/text.ts'
import { nodeAt, parseObject, removeValue, setValue } from './json-text.ts'
import { type Plan, UnreadableFile } from './plan.ts'

const EMPTY = '{}\n'

/** One of a host's JSON files, as a plan will leave it. */
export class JsonFile {
  readonly path: string
  readonly #plan: Plan

  constructor(plan: Plan, path: string) {
    this.#plan = plan
    this.path = path
    try {
      parseObject(this.#text)
    } catch (error) {
      throw new UnreadableFile(path, messageOf(error))
    }
  }

  get(path: JSONPath): unknown {
    const node = nodeAt(parseObject(this.#text), path)
    // The library's objects have no prototype, and would equal none of ours.
    return node && structuredClone(getNodeValue(node))
  }

  /** Makes the containers on the way, and notes them as ours. `what` tells the user of the change. */
  set(path: JSONPath, value: unknown, what: string): void {
    if (isDeepStrictEqual(this.get(path), value)) return
    const parentPath = path.slice(0, -1)
    const isIndex = typeof path.at(-1) === 'number'
    const parent = this.get(parentPath)
    if (parent === undefined) {
      this.set(parentPath, isIndex ? [] : {}, what)
    } else if (typeof parent !== 'object' || parent === null || Array.isArray(parent) !== isIndex) {
      throw new UnreadableFile(this.path, `"${parentPath.join('.')}" is not ${isIndex ? 'a list' : 'an object'}`)
    }
    if (!isIndex && this.get(path) === undefined) this.#plan.made.add(this.#markOf(path))
    this.#plan.write(this.path, setValue(this.#text, path, value), what)
  }

  /** Containers that this leaves empty go too if we made them, and so does the file. */
  remove(path: JSONPath, what: string): void {
    if (this.get(path) === undefined) return
    this.#plan.write(this.path, removeValue(this.#text, path), what)
    this.#plan.made.delete(this.#markOf(path))
    const parent = path.slice(0, -1)
    if (parent.length === 0 && this.#text === EMPTY && this.#plan.isOwnFile(this.path))
      this.#plan.remove(this.path, what)
    else if (this.isOurs(parent) && Object.keys(this.get(parent) as object).length === 0) this.remove(parent, what)
  }

  /** Whether an install added this key. */
  isOurs(path: JSONPath): boolean {
    return this.#plan.made.has(this.#markOf(path))
  }

  #markOf(path: JSONPath): string {
    return `${this.path}#${path.join('/')}`
  }

  get #text(): string {
    const text = this.#plan.read(this.path)
    return text?.trim() ? text : EMPTY
  }
}
