// Commands in these transcripts are only ever read, never run.

import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { folderNameOf } from '../../src/core/history/records.ts'
import { jackline } from '../support/guard.ts'

export const MODEL = 'claude-sonnet-4-5-20250929'

let count = 0

/** Writes the records of one conversation as Claude Code does, a second apart. */
export class Talk {
  records = []

  constructor(id, cwd, start = '2027-01-04T10:00:00Z') {
    Object.assign(this, { id, cwd, atMs: Date.parse(start) })
  }

  add(fields, head = {}) {
    this.atMs += 1_000
    const own = { parentUuid: null, isSidechain: false, cwd: this.cwd, sessionId: this.id, ...head }
    this.records.push({
      ...own,
      ...fields,
      uuid: head.uuid ?? `u${++count}`,
      timestamp: new Date(this.atMs).toISOString(),
    })
    return this
  }

  wait(minutes) {
    this.atMs += minutes * 60_000
    return this
  }

  prompt(content = 'go') {
    return this.add({ type: 'user', message: { role: 'user', content } })
  }

  reply(block, { id = `msg_${++count}`, model = MODEL, head, ...usage } = {}) {
    const message = { model, id, type: 'message', role: 'assistant', content: [block] }
    return this.add(
      { message: { ...message, usage: { input_tokens: 10, output_tokens: 5, ...usage } }, type: 'assistant' },
      head,
    )
  }

  say(text = 'Done.', usage = {}) {
    return this.reply({ type: 'text', text }, usage)
  }

  call(name, input, content = '', fields = {}) {
    const { isError = false, ...rest } = fields
    this.lastCall = `toolu_${++count}`
    this.reply({ type: 'tool_use', id: this.lastCall, name, input })
    const block = { tool_use_id: this.lastCall, type: 'tool_result', content, is_error: isError }
    return this.add({ type: 'user', message: { role: 'user', content: [block] }, ...rest })
  }

  run(command, output = '') {
    return this.call('Bash', { command }, output)
  }

  fail(command, output = '') {
    return this.call('Bash', { command }, `Exit code 1\n${output}`, { isError: true })
  }

  refuse(command, reason = `<tool_use_error>jackline guard: held \`${command}\`</tool_use_error>`) {
    return this.call('Bash', { command }, reason, { isError: true })
  }

  edit(file = 'src/app.ts') {
    return this.call('Edit', { file_path: path.resolve(this.cwd, file), old_string: 'a', new_string: `b${count}` })
  }
}

export function linesOf(records) {
  return records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('')
}

/** A scratch home folder, with ways to fill its history and to ask about it. */
export function history(files = {}) {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  scratch.write(files)
  const root = path.join(scratch.home, '.claude/projects')
  const run = (args, env = {}) => jackline(scratch, args, '', { TZ: 'UTC', ...env })
  return {
    scratch,
    root,
    run,
    talk: (id = 'aaaa1111', start = undefined, cwd = scratch.project) => new Talk(id, cwd, start),
    /** Returns the file's path. */
    keep({ id, cwd, records, atMs }, name = `${id}.jsonl`, text = linesOf(records)) {
      const file = path.join(root, folderNameOf(cwd), name)
      scratch.write({ [file]: text })
      fs.utimesSync(file, atMs / 1000, atMs / 1000)
      return file
    },
    json(args, env = {}) {
      const { stdout, stderr, status } = run([...args, '--json'], env)
      expect(status, stderr).toBe(0)
      return JSON.parse(stdout)
    },
  }
}

export function expectOneLine({ status, stdout, stderr }, wanted) {
  expect({ status, stdout, lines: stderr.trimEnd().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 })
  expect(stderr).toMatch(wanted)
}
