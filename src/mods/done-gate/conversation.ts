// The present conversation's ledger, which the mod keeps in memory.

import type { EngineInterface, PluginOptions } from 'claude-code'
import type { Gate } from '../../core/done/gate.ts'
import { Ledger } from '../../core/done/ledger.ts'
import { Inspection } from '../../core/guard/inspection.ts'
import { Deadline } from '../../core/limits.ts'
import { once } from '../../core/remember.ts'
import { modHost, whereaboutsOf } from '../mod-host.ts'

const LIMIT_MS = 20_000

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
  const [host, where] = [modHost($), await whereaboutsOf($)]
  const inspection = await Inspection.open(host, where, new Deadline(host.now, LIMIT_MS))
  if (!inspection) throw new Error('the working folder is not there')
  return inspection
}
