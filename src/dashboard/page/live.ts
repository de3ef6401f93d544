import { useEffect, useState } from 'preact/hooks'
import { messageOf } from '../../core/text.ts'

const REFRESH_MS = 2000

export interface Live<T> {
  /** The latest answer. It stays while a newer one is on its way, or has failed. */
  data?: T
  /** Why the server could not give one. */
  error?: string
  /** Nothing answers at this address: the command has ended. */
  closed?: boolean
}

/** One of the server's answers, asked for again and again while the page can be seen. */
export function useLive<T>(name: string, query: object = {}): Live<T> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '')
  const url = `api/${name}?${new URLSearchParams(given)}`
  const [live, setLive] = useState<Live<T>>({})

  useEffect(() => {
    const done = new AbortController()
    let timer: number | undefined
    async function refresh(isFirst = false): Promise<void> {
      const answer = isFirst || !document.hidden ? await ask<T>(url, done.signal) : undefined
      if (done.signal.aborted) return
      if (answer) setLive(({ data }) => ({ data, ...answer }))
      timer = window.setTimeout(refresh, REFRESH_MS)
    }
    void refresh(true)
    return () => {
      done.abort()
      clearTimeout(timer)
    }
  }, [url])
  return live
}

async function ask<T>(url: string, signal: AbortSignal): Promise<Live<T>> {
  const response = await fetch(url, { signal }).catch(() => undefined)
  if (!response || response.status === 401) return { closed: true }
  try {
    return response.ok ? { data: await response.json() } : { error: await response.text() }
  } catch (error) {
    return { error: messageOf(error) }
  }
}

/** A value of the browser's, read again whenever the window raises `event`. */
export function useWindow<T>(event: 'hashchange' | 'resize', read: () => T): T {
  const [value, setValue] = useState(read)
  useEffect(() => {
    const update = (): void => setValue(read)
    window.addEventListener(event, update)
    return () => window.removeEventListener(event, update)
  }, [event, read])
  return value
}
