import { commandLine } from '../../../shell/quote.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { lostAtPath } from './forges.ts'
import { destroying } from './invocation.ts'

const FORGE_API = /^https?:\/\/(?:api\.github\.com\/|[^/]+\/api\/v[34]\/)/
/** An index of Elasticsearch or OpenSearch, on their usual port. */
const SEARCH_INDEX = /^(?:https?:\/\/)?([\w.-]+:9200)\/(_all|[^_/][^/]*)\/?$/

export const requestRule: Rule = {
  id: 'hosting.request',
  programs: ['curl'],
  loses: 'A repository, a release or a search index, where the URL of a `DELETE` request shows that it is one.',
  advice: 'Look at it with a `GET` first, and let the user run this.',
  holds: ['curl -X DELETE https://api.github.com/repos/acme/shop', 'curl -sXDELETE localhost:9200/orders'],
  passes: ['curl -X DELETE localhost:3000/api/users/7', 'curl -X DELETE localhost:9200/orders/_doc/7'],

  read({ args }) {
    const isDelete = args.some((arg, at) =>
      /^(?:-[a-zA-Z]*X|--request=?)DELETE$/.test(arg === 'DELETE' ? args[at - 1] + arg : arg),
    )
    for (const arg of isDelete ? args : []) {
      const url = arg.slice(0, 2_000).replace(/(?<=^https?:\/\/)[^/]*@|\?.*/gs, '')
      const [, host, index] = SEARCH_INDEX.exec(url) ?? []
      const what = FORGE_API.test(url) ? lostAtPath(url) : index && `the search index ${index} on ${host}`
      if (what) return destroying([what], commandLine(['curl', url]))
    }
    return NOTHING
  },
}
