/** What `#narrow` is in Node, which does in one call what a mod needs a loop for. */
export function narrowed(text: string): Uint8Array {
  const bytes = Buffer.alloc((text.length + 11) & ~3)
  bytes.write(text, 'latin1')
  return bytes
}
