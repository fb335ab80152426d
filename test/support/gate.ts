import { admit } from '../../src/core/gate/gate.ts'
import { State } from '../../src/core/state/state.ts'
import { UNDO_LIMIT_MS, undo } from '../../src/core/undo/command.ts'
import { Conversation } from '../../src/core/work/conversation.ts'
import { Workplace } from '../../src/core/workplace.ts'
import { PLATFORM } from '../../src/node/node-host.ts'
import { writingHost } from '../../src/node/writing-host.ts'

/** The core in this process, for tests that replace a part of the host or need many runs. It runs no command. */
export function coreIn(scratch, { host: change = () => ({}), options = {}, env = {}, ask } = {}) {
  const real = writingHost({ ...scratch.env, ...env })
  const host = { ...real, ...change(real) }
  const where = { cwd: scratch.project, project: scratch.project, platform: PLATFORM }
  const state = () => State.find(host, PLATFORM)
  const pluginOptions = { unattended: 'save', ...options }
  return {
    admit: (command, conversation) =>
      admit({ command, host, state, conversation, pluginOptions, ask, locate: async () => where }),
    async undo(...words) {
      const workplace = await Workplace.open(await state(), where, pluginOptions, UNDO_LIMIT_MS)
      const { json } = await undo(
        { words, isList: false, to: undefined, isConfirmed: true },
        workplace,
        async () => true,
      )
      return json
    },
    async startTurn(id = 'conversation') {
      const conversation = new Conversation(id, await state(), where, pluginOptions)
      await conversation.beginTurn(host.newId())
      await conversation.checkpoint()
      return conversation
    },
  }
}
