import fs from 'node:fs'
import path from 'node:path'

/** The folder of the running build: all of the CLI is bundled into it. */
export const BUILD = __dirname

export const CATALOGUE = '.claude-plugin/marketplace.json'

interface Catalogue {
  name: string
  plugins: { name: string; source: string }[]
}

export function catalogue(): Catalogue {
  return JSON.parse(fs.readFileSync(path.join(BUILD, 'marketplace', CATALOGUE), 'utf8'))
}

/** Without the plugin that only stands for all the others. */
export function modNames(): string[] {
  const { name, plugins } = catalogue()
  return plugins.map((plugin) => plugin.name).filter((mod) => mod !== name)
}
