import { readSync, writeSync } from 'node:fs'

// `process.stdin` and `process.stdout` would load Node's streams, which takes a tenth as long as starting Node.
const STDIN = 0
const STDOUT = 1
const CHUNK_BYTES = 64 * 1024

export async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = []
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
    const length = await whenReady(() => readSync(STDIN, chunk))
    if (length === 0) return Buffer.concat(chunks)
    chunks.push(chunk.subarray(0, length))
  }
}

export async function writeOutput(bytes: Buffer): Promise<void> {
  const written = await whenReady(() => writeSync(STDOUT, bytes))
  if (written > 0 && written < bytes.length) await writeOutput(bytes.subarray(written))
}

/** Some hosts hand over pipes that don't block. A pipe that is closed moves no bytes. */
async function whenReady(move: () => number): Promise<number> {
  for (;;) {
    try {
      return move()
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return 0
      await new Promise((resolve) => setTimeout(resolve, 1))
    }
  }
}
