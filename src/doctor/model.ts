// A scripted Messages API on loopback, so that the real Claude Code runs with no account and no network.

import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface ToolUse {
  tool: string
  input: Record<string, unknown>
}

/** One turn of the model: a closing message, or one or several tool calls. A function is asked when its turn comes, and may wait. */
export type Reply = string | ToolUse | ToolUse[] | (() => Promise<string | ToolUse>)

export interface Script {
  replies: readonly Reply[]
  /** The replies for each subagent, by a word in its prompt. */
  subagents?: Record<string, readonly Reply[]>
  /** What each reply says that it used, in the order of the requests. The last serves for the rest. */
  usages?: readonly object[]
}

export interface ToolResult {
  text: string
  isError: boolean
}

export interface Model {
  readonly url: string
  /** Each tool result as the model received it, in order. */
  readonly results: ToolResult[]
  /** The messages of each request, as JSON. */
  readonly requests: string[]
  readonly systemPrompts: string[]
  /** The names of the tools that it was offered. */
  readonly offered: Set<string>
  close(): void
}

interface Block {
  type: string
  text?: string
  tool_use_id?: string
  is_error?: boolean
  content?: string | Block[]
}

interface Request {
  model: string
  tools?: { name: string }[]
  system?: unknown
  messages: { content: string | Block[] }[]
}

export async function startModel({ replies, subagents = {}, usages = [] }: Script): Promise<Model> {
  const main = [...replies]
  const queues = Object.entries(subagents).map(([word, queue]) => ({ word, queue: [...queue] }))
  const results: ToolResult[] = []
  const requests: string[] = []
  const systemPrompts: string[] = []
  const offered = new Set<string>()
  const answered = new Set<string | undefined>()
  // A resumed conversation has the ids of an earlier run.
  let count = Date.now()
  let turns = 0

  const server = http.createServer(async (request, response) => {
    if (!/^\/v1\/messages(?:\?|$)/.test(request.url ?? '')) return void response.writeHead(404).end('{}')
    const { model, tools, system, messages } = (await json(request)) as Request
    requests.push(JSON.stringify(messages))
    systemPrompts.push(JSON.stringify(system))
    for (const { name } of tools ?? []) offered.add(name)
    for (const block of messages.flatMap(({ content }) => (Array.isArray(content) ? content : []))) {
      if (block.type !== 'tool_result' || answered.has(block.tool_use_id)) continue
      answered.add(block.tool_use_id)
      results.push({ text: textOf(block.content ?? ''), isError: block.is_error === true })
    }
    const prompt = textOf(messages[0]?.content ?? '')
    // A request without tools is the host's own, for a title or the like.
    const next = tools?.length ? (queues.find(({ word }) => prompt.includes(word))?.queue ?? main).shift() : undefined
    const usage = tools?.length ? usages[Math.min(turns++, usages.length - 1)] : undefined
    const reply = typeof next === 'function' ? await next() : (next ?? 'Done.')
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsFor(reply, model, ++count, usage))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    results,
    requests,
    systemPrompts,
    offered,
    close: () => server.close().closeAllConnections(),
  }
}

function textOf(content: string | Block[]): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('\n')
}

function eventsFor(reply: string | ToolUse | ToolUse[], model: string, number: number, used?: object): string {
  const usage = { input_tokens: 10, output_tokens: 5, ...used }
  const blocks = [reply].flat().flatMap((part, index) => {
    const isText = typeof part === 'string'
    const id = `toolu_${number}_${index}`
    const content_block = isText ? { type: 'text', text: '' } : { type: 'tool_use', id, name: part.tool, input: {} }
    const delta = isText
      ? { type: 'text_delta', text: part }
      : { type: 'input_json_delta', partial_json: JSON.stringify(part.input) }
    return [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]
  })
  return [
    {
      type: 'message_start',
      message: { id: `msg_${number}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason: typeof reply === 'string' ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('')
}
