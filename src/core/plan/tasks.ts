// Claude's own task list, followed through its tool calls.

import { type Fields, fieldsOf } from '../tools.ts'
import type { Item, Status } from './status.ts'

export interface Task extends Item {
  readonly id: string
}

const STATUSES = new Map<unknown, Status>([
  ['pending', 'todo'],
  ['in_progress', 'active'],
  ['completed', 'done'],
])

/** The list after a call that neither failed nor was denied. */
export function tasksAfter(tasks: readonly Task[], tool: string, input: Fields, output: unknown): readonly Task[] {
  const result = fieldsOf(output)
  if (tool === 'TodoWrite' && Array.isArray(input.todos)) {
    return input.todos.map(fieldsOf).map(({ content, status }, at) => ({
      id: `todo-${at}`,
      name: String(content ?? ''),
      status: STATUSES.get(status) ?? 'todo',
    }))
  }
  const { id } = fieldsOf(result.task)
  if (tool === 'TaskCreate' && id !== undefined) {
    const created: Task = { id: String(id), name: String(input.subject ?? ''), status: 'todo' }
    return [...tasks.filter((task) => task.id !== created.id), created]
  }
  if (tool !== 'TaskUpdate' || result.success === false) return tasks
  const status = fieldsOf(result.statusChange).to ?? input.status
  return tasks.flatMap((task) => {
    if (task.id !== String(input.taskId)) return task
    if (status === 'deleted') return []
    return { ...task, name: String(input.subject ?? task.name), status: STATUSES.get(status) ?? task.status }
  })
}
