/** Sixteen hex digits that tell texts apart and show damage. They do not resist forgery. */
export function digest(text: string): string {
  return halvesOf(text)
    .map((half) => half.toString(16).padStart(8, '0'))
    .join('')
}

/** As much of the same as a number holds exactly. */
export function digestNumber(text: string): number {
  const [high, low] = halvesOf(text)
  return (low >>> 11) * 2 ** 32 + high
}

function halvesOf(text: string): [high: number, low: number] {
  let [low, high] = [0x811c9dc5, 0x9e3779b9]
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193)
    high = Math.imul(high ^ low ^ (high >>> 15), 0x2c1b3c6d)
  }
  return [high >>> 0, low >>> 0]
}
