/**
 * V8 sizes its heap for a busy server: after one burst it keeps 32 MB for new objects, and lets garbage grow to four
 * times what is live. Set at launch, these flags would void Node's compiled start-up code, so they are set afterwards.
 */
export async function keepHeapSmall(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8')
  setFlagsFromString('--semi-space-growth-factor=1')
  setFlagsFromString('--heap-growing-percent=30')
}
