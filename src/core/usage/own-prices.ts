import type { Inspection } from '../guard/inspection.ts'
import { projectOf } from '../guard/project.ts'
import { readLayers } from '../policy/layers.ts'
import { Prices } from './prices.ts'

/** The list prices, under those that the policy files give. */
export async function readPrices(inspection: Inspection): Promise<Prices> {
  const layers = await readLayers(await projectOf(inspection), inspection)
  return new Prices(Object.assign({}, ...layers.map(({ values }) => values.prices)))
}
