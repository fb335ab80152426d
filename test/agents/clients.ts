// The real Codex, Gemini CLI and Copilot CLI, each against a scripted model on loopback.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import http from 'node:http'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { startModel } from '../../harness/model.ts'
import { AGENTS } from '../install/support.ts'

/** Answers each request with the events that `eventsFor` makes of the next call, or of none. */
async function serve(calls, eventsFor) {
  const [queue, requests] = [[...calls], []]
  const server = http.createServer(async (request, response) => {
    const body = await text(request)
    if (request.method !== 'POST') return response.writeHead(404).end()
    requests.push(body)
    const events = eventsFor(queue.shift(), requests.length)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  }
}

/** Returns the last request, which holds the whole conversation. */
async function converse(me, model, program, args, env) {
  const options = { cwd: me.project, env: { ...me.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'], timeout: 50_000 }
  const child = spawn(process.execPath, [program, ...args], options)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  model.close()
  if (code !== 0) throw new Error(`${program} ended with ${code}.\n${stdout}${stderr}`)
  return model.requests.at(-1)
}

export const CLIENTS = {
  codex: {
    program: path.join(AGENTS, '@openai/codex/bin/codex.js'),
    settings: {
      '../.codex/config.toml':
        'model = "gpt-5.5"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n',
    },
    shell: (cmd, workdir) => ({
      type: 'function_call',
      name: 'exec_command',
      arguments: JSON.stringify({ cmd, workdir }),
    }),
    write: (file, line) => patch(`*** Add File: ${file}\n+${line}`),
    async run(me, calls, env) {
      const done = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
      const model = await serve(calls, (call, number) => [
        { type: 'response.output_item.done', item: call ? { ...call, call_id: `call_${number}` } : done },
        { type: 'response.completed', response: { id: `response_${number}` } },
      ])
      const provider = `model_providers.mock={name="mock",base_url="${model.url}/v1",wire_api="responses"}`
      const args = ['exec', '--sandbox', 'danger-full-access', '-c', provider, '-c', 'model_provider=mock', 'go']
      return converse(me, model, this.program, args, env)
    },
  },
  gemini: {
    program: path.join(AGENTS, '@google/gemini-cli/bundle/gemini.js'),
    settings: {
      '../.gemini/settings.json':
        '{\n  // mine\n  "security": { "auth": { "selectedType": "gemini-api-key" } },\n  "privacy": { "usageStatisticsEnabled": false }\n}\n',
    },
    shell: (command, dir_path) => ({ name: 'run_shell_command', args: { command, dir_path } }),
    write: (file_path, content) => ({ name: 'write_file', args: { file_path, content } }),
    async run(me, calls) {
      const model = await serve(calls, (functionCall) => [
        {
          candidates: [
            {
              content: { role: 'model', parts: [functionCall ? { functionCall } : { text: 'Done.' }] },
              finishReason: 'STOP',
            },
          ],
        },
      ])
      const env = { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_CLI_TRUST_WORKSPACE: 'true' }
      return converse(me, model, this.program, ['--prompt', 'go', '--yolo', '--model', 'gemini-2.5-pro'], env)
    },
  },
  copilot: {
    program: path.join(AGENTS, '@github/copilot/npm-loader.js'),
    settings: {},
    shell: (command, folder) => ({
      tool: process.platform === 'win32' ? 'powershell' : 'bash',
      input: { command: folder ? `cd ${folder} && ${command}` : command, description: 'A step' },
    }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
    async run(me, replies) {
      const model = await startModel({ replies })
      return converse(me, model, this.program, ['--prompt', 'go', '--allow-all-tools'], {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_ALLOW_ALL: 'true',
        COPILOT_PROVIDER_TYPE: 'anthropic',
        COPILOT_PROVIDER_BASE_URL: model.url,
        COPILOT_PROVIDER_API_KEY: 'dummy-key',
        COPILOT_MODEL: 'claude-sonnet-4',
      })
    },
  },
}

export function patch(body) {
  return { type: 'custom_tool_call', name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` }
}
