import { narrowed } from '#narrow'
import { once, remember } from '../remember.ts'
import { colours, isMisread } from './find/colours.ts'
import { placedCredentials } from './find/credentials.ts'
import { dumps } from './find/dumps.ts'
import { kubernetesData } from './find/kubernetes.ts'
import { type KeyNames, namedValues } from './find/named-values.ts'
import { PRIVATE_KEY, privateKeys } from './find/private-keys.ts'
import { Sieve } from './find/sieve.ts'
import { merged, type Span } from './find/span.ts'
import { markedTokens, tokens } from './find/tokens.ts'
import { looksRandom } from './find/values.ts'
import { type Origin, Vault } from './find/vault.ts'

const sieve = once(
  () =>
    new Sieve([namedValues, tokens(), markedTokens, privateKeys, placedCredentials, kubernetesData, dumps, colours]),
)
/** A dump may be coloured, but what it spells is not decoded again. */
const MOST_DECODINGS = 2
const MOST_LEARNED = 2_000

const NO_KEYS: KeyNames = { secret: new Set(), identifiers: new Set() }

export interface Hidden extends Span {
  readonly marker: string
}

/** Finds the secrets in a text: those that the vault knows, and those that give themselves away. */
export class Redactor {
  hiddenCount = 0

  constructor(
    readonly vault = new Vault(),
    readonly keys: KeyNames = NO_KEYS,
  ) {}

  /** In order, and never overlapping. */
  find(text: string): Span[] {
    return merged(this.search(text, 0).filter((span) => !isMisread(span, text)))
  }

  /** Each different secret of a text gets a marker of its own, so that an edit can put the right one back. */
  private mark(text: string): Hidden[] {
    const byLabel = new Map<string, Map<string, string>>()
    return this.find(text).map((span) => {
      const label = labelOf(span)
      const markers = remember(byLabel, label, () => new Map<string, string>())
      const number = markers.size === 0 ? '' : ` #${markers.size + 1}`
      return {
        ...span,
        marker: remember(markers, text.slice(span.start, span.end), () => `‹hidden: ${label}${number}›`),
      }
    })
  }

  hide(text: string): Hidden[] {
    let hidden = this.mark(text)
    // What a name gave away in one place may stand bare in another.
    if (this.learn(text, hidden)) hidden = this.mark(text)
    this.hiddenCount += hidden.length
    return hidden
  }

  redact(text: string): string {
    return replaced(text, this.hide(text))
  }

  /** Adds a value that the user keeps as a secret. */
  keep(name: string, value: string): void {
    if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(value) || name === PRIVATE_KEY) this.addLines(name, value, 'kept')
    else this.vault.add(name, value)
  }

  /** Where the text spells out such a value in full. */
  keptIn(text: string): Span[] {
    const spans: Span[] = []
    this.vault.find(text, spans)
    const kept = spans.length > 0 ? this.vault.keptNames() : undefined
    return merged(spans).filter(({ name, spelling }) => spelling !== 'part' && kept?.has(name))
  }

  /** Whether any of these was new to the vault. */
  private learn(text: string, spans: readonly Span[]): boolean {
    const { size } = this.vault
    for (const { start, end, name, spelling } of spans) {
      if (spelling || end - start < 12 || this.vault.learnedCount >= MOST_LEARNED) continue
      const value = text.slice(start, end)
      if (name === PRIVATE_KEY) this.addLines(name, value, 'learned')
      else if (/^\S{1,400}$/.test(value) && /[a-z]/i.test(value) && (/\d/.test(value) || looksRandom(value)))
        this.vault.add(name, value, 'learned')
    }
    return this.vault.size > size
  }

  /** A key is known by its lines, so that a few from its middle are found. Keys of one kind share the first. */
  private addLines(name: string, key: string, origin: Origin): void {
    const lines = key.replace(/\\+[rn]/g, '\n').match(/[A-Za-z\d+/]{40,100}/g) ?? []
    for (const line of lines.slice(lines.length > 1 ? 1 : 0)) this.vault.add(name, line, origin, true)
  }

  private search(text: string, decodings: number): Span[] {
    const spans: Span[] = []
    if (text.length < 8 || decodings > MOST_DECODINGS) return spans
    const bytes = narrowed(text)
    this.vault.find(text, spans, bytes)
    sieve().run({ text, bytes, keys: this.keys, spans, findIn: (decoded) => this.search(decoded, decodings + 1) })
    return spans
  }
}

function labelOf({ name, spelling }: Span): string {
  return spelling === 'part' || spelling === 'encoded' ? `${name} (${spelling})` : name
}

export function replaced(text: string, hidden: readonly Hidden[]): string {
  const pieces: string[] = []
  let reached = 0
  for (const { start, end, marker } of hidden) {
    pieces.push(text.slice(reached, start), marker)
    reached = end
  }
  return pieces.join('') + text.slice(reached)
}

/** A marker's number depends on how much of a text was looked at. */
export function withoutNumbers(text: string): string {
  return text.replace(/ #\d+(?=›)/g, '')
}
