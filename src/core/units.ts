const KB = 1024
export const MB = 1024 ** 2
export const GB = 1024 ** 3

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

export function formatBytes(bytes: number): string {
  if (bytes > 0 && bytes < MB) return `${Math.ceil(bytes / KB)} KB`
  return bytes >= GB ? `${(bytes / GB).toFixed(1)} GB` : `${Math.max(0, Math.round(bytes / MB))} MB`
}

export function formatDuration(ms: number): string {
  return ms >= 2 * MINUTE ? `${Math.round(ms / MINUTE)} min` : `${Math.round(ms / SECOND)} s`
}
