import { isCurrent, Sources } from '../config/sources.ts'
import { PathWatcher } from '../config/watch.ts'
import type { Locations } from '../core/locations.ts'
import { messageOf } from '../core/text.ts'
import type { Connection } from './connection.ts'
import { type Credentials, credentialsPath, readCredentials } from './credentials.ts'
import { Health } from './health.ts'

/** One login. A new one starts with a new connection and a clean record. */
export class Login {
  readonly credentials: Credentials
  readonly health = new Health()
  /** When the connection last carried anything. */
  usedAt = 0
  #connection?: Promise<Connection>

  constructor(credentials: Credentials) {
    this.credentials = credentials
  }

  connect(): Promise<Connection> {
    this.usedAt = Date.now()
    this.#connection ??= import('./connection.ts').then(({ Connection }) => new Connection(this.credentials))
    return this.#connection
  }

  close(): void {
    this.#connection?.then((connection) => connection.close()).catch(() => {})
  }
}

/** Follows the credentials file, so that `gaffer login` and `gaffer logout` take effect at once. */
export class Account {
  /** What is wrong with the file. */
  damage?: string
  readonly #locations: Locations
  readonly #watcher = new PathWatcher(() => this.#follow())
  #onChange?: () => void
  #seen?: Sources
  #login?: Login

  constructor(locations: Locations) {
    this.#locations = locations
    this.#follow()
  }

  get login(): Login | undefined {
    if (!this.#seen?.list().every(isCurrent)) this.#reload()
    return this.#login
  }

  onChange(listener: () => void): void {
    this.#onChange = listener
  }

  close(): void {
    this.#watcher.close()
    this.#login?.close()
  }

  #follow(): Login | undefined {
    this.#watcher.follow([credentialsPath(this.#locations)])
    return this.login
  }

  #reload(): void {
    this.#seen = new Sources()
    this.#seen.note(credentialsPath(this.#locations))
    this.#login?.close()
    this.#login = undefined
    this.damage = undefined
    try {
      const credentials = readCredentials(this.#locations)
      this.#login = credentials && new Login(credentials)
    } catch (error) {
      this.damage = messageOf(error)
    }
    this.#onChange?.()
  }
}
