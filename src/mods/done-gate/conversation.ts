// The present conversation's ledger, which the mod keeps in memory.

import type { EngineInterface, PluginOptions } from 'claude-code'
import type { Gate } from '../../core/done/gate.ts'
import { Ledger } from '../../core/done/ledger.ts'
import type { Inspection } from '../../core/guard/inspection.ts'
import { once } from '../../core/remember.ts'
import { modHost, whereaboutsOf } from '../mod-host.ts'
import { inspectAt } from '../project.ts'

let present: { readonly id: string; readonly ledger: Ledger } | undefined

/** `/clear` starts a conversation without loading the mod again. */
export async function ledgerOf($: EngineInterface): Promise<Ledger> {
  const id = await $.session.id()
  if (present?.id !== id) present = { id, ledger: new Ledger() }
  return present.ledger
}

/** For one event, since an inspection remembers what it saw. */
export function gateOf($: EngineInterface, pluginOptions: PluginOptions): Gate {
  return {
    host: modHost($),
    pluginOptions,
    inspect: once(() => inspect($)),
    ledger: () => ledgerOf($),
    async record(fact) {
      const ledger = await ledgerOf($)
      ledger.apply(fact)
      $.ui.invalidate('ui.render')
    },
  }
}

async function inspect($: EngineInterface): Promise<Inspection> {
  const inspection = await inspectAt($, await whereaboutsOf($))
  if (!inspection) throw new Error('the working folder is not there')
  return inspection
}
