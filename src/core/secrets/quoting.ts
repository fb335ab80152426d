// A command that Jackline quotes is not needed back, so more of it is hidden than of a result: short passwords too.

import { Redactor } from './redactor.ts'

const NAMED = /((?:key|token|secret|passw(?:or)?d|pass|credentials?)["']?\s?[=:]\s?["']?|\bBearer )(?![$‹])[^\s"']+/gi
const OPTION_PASSWORD =
  /((?:\s(?:-u\s?|--user[ =])["']?[^\s:]+:|\s--(?:password|token) ["']?|\b(?:mysql|mariadb)\S*\s(?:[^|;&]*?\s)?-p["']?|\bsshpass -p\s?["']?))(?![$‹"'])[^\s"']+/g
const URL_PASSWORD = /(:\/\/[^\s/@:]*:)[^\s/@]+(?=@)|(?<=https?:\/\/)[^\s/@:]{16,}(?=@)/g
/** Whatever is on its way into an env file. */
const ENV_VALUE = /(\b[A-Z][A-Z\d_]*=)(?![$‹])[^\s"']{8,}(?=.*(?:>|\btee ) ?\S*\.env)/g

export function withoutSecrets(text: string): string {
  const shown = [NAMED, OPTION_PASSWORD, URL_PASSWORD, ENV_VALUE].reduce(
    (rest, secret) => rest.replace(secret, '$1‹hidden›'),
    text.replace(/‹hidden: /g, '‹hidden:\0'),
  )
  return new Redactor().redact(shown).replaceAll('‹hidden:\0', '‹hidden: ')
}
