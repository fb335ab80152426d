const BLOCK = 1 << 13
/** Below this, a call to the encoder costs more than it saves. */
const SHORT = 200
const encoder = new TextEncoder()

/** The low byte of each letter, padded to whole words. Scanning these is several times faster. */
export function narrowed(text: string): Uint8Array {
  const bytes = new Uint8Array((text.length + 11) & ~3)
  for (let at = 0; at < text.length; at += BLOCK) {
    const block = text.slice(at, at + BLOCK)
    const encoded = block.length < SHORT ? undefined : encoder.encode(block)
    if (encoded?.length === block.length) bytes.set(encoded, at)
    else for (let inner = 0; inner < block.length; inner++) bytes[at + inner] = block.charCodeAt(inner)
  }
  return bytes
}
