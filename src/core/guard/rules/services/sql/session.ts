// What a run of SQL statements would lose.

import { isKnown } from '../../../../shell/unknown.ts'
import { matchesEveryRow } from './conditions.ts'
import { type Dialect, nameAt, type Statement, skipping, splitAt, statementsOf } from './statements.ts'

interface SqlLoss {
  readonly what: string
  /** MySQL commits a change of schema at once, whatever transaction is open. */
  readonly isOfSchema: boolean
}

const NOISE = /^(?:IF|NOT|EXISTS|ONLY|FROM|TABLE|LOW_PRIORITY|QUICK|IGNORE|OR|REPLACE|ABORT|FAIL)$/
const NOT_A_COLUMN = /^(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|UNIQUE|PROJECTION|TRIGGER)$/
const STARTS_WORK = /^(?:DROP|TRUNCATE|DELETE|UPDATE|ALTER)$/
const INCLUDE = /^(?:\\(?:ir?|include(?:_relative)?|\.)|\.read|source)\s+["']?([^"';]+)/i
const MOST_NESTED = 4

export class SqlSession {
  /** Files that the client is told to run. */
  readonly included: string[] = []
  private losses: SqlLoss[] = []
  /** Tables, columns and databases that these statements made, which hold nothing older. */
  private readonly made = new Set<string>()
  private lossesBeforeTransaction: number | undefined
  private isInRoutine = false

  constructor(private readonly dialect: Dialect) {}

  lost(): string[] {
    return [...new Set(this.losses.map(({ what }) => what))]
  }

  run(sql: string): void {
    let previous: Statement = []
    for (const statement of statementsOf(sql, this.dialect)) {
      const [first] = statement
      if (!first) continue
      if (first.key === '\\') this.runClientCommand(first.text, previous)
      else if (this.isInRoutine)
        this.isInRoutine = first.key !== 'END' || /^(?:IF|LOOP|WHILE)$/.test(statement[1]?.key ?? '')
      else this.runStatement(statement, 0)
      previous = statement
    }
    this.isInRoutine = false
  }

  private runClientCommand(text: string, previous: Statement): void {
    const path = INCLUDE.exec(text)?.[1]
    if (path) this.included.push(path.trim())
    if (text.startsWith('\\gexec')) this.runStrings(previous, 0)
    if (text.startsWith('.restore')) this.lose('all the tables', true)
    this.isInRoutine = false
  }

  private runStatement(statement: Statement, nesting: number): void {
    const has = (word: string): boolean => statement.some(({ key }) => key === word)
    const verb = statement[0]?.key
    if (verb === 'BEGIN' || verb === 'START') this.lossesBeforeTransaction ??= this.losses.length
    else if (verb === 'COMMIT' || verb === 'END') this.lossesBeforeTransaction = undefined
    else if ((verb === 'ROLLBACK' || verb === 'ABORT') && !has('TO')) this.rollBack()
    else if (verb === 'CREATE') this.create(statement)
    else if (verb === 'DROP') this.drop(statement)
    else if (verb === 'ALTER') this.alter(statement)
    else if (verb === 'TRUNCATE') this.loseEach(statement.slice(1), (name) => `every row of ${name}`)
    else if (verb === 'DELETE' || verb === 'UPDATE') this.change(statement)
    else if (verb === 'DO' || verb === 'EXEC' || verb === 'EXECUTE') this.runStrings(statement, nesting)
    else if (verb === 'IF') this.runGuarded(statement, nesting)
    else if (verb === 'WITH' || (verb === 'EXPLAIN' && has('ANALYZE'))) this.changeWithin(statement)
  }

  /** The body of a `DO` block, or statements that are put together as text. */
  private runStrings(statement: Statement, nesting: number): void {
    if (nesting >= MOST_NESTED) return
    for (const { key, text } of statement) {
      if (key === "'") for (const inner of statementsOf(text, this.dialect)) this.runGuarded(inner, nesting + 1)
    }
  }

  /** A statement that may follow `BEGIN`, `IF … THEN` or `LOOP`. */
  private runGuarded(statement: Statement, nesting: number): void {
    const start = statement.findIndex(
      ({ key }, at) =>
        key === 'EXECUTE' ||
        /^(?:INSERT|CREATE|GRANT|REVOKE)$/.test(key) ||
        (STARTS_WORK.test(key) && statement[at - 1]?.key !== 'FOR'),
    )
    if (start >= 0) this.runStatement(statement.slice(start), nesting)
  }

  private rollBack(): void {
    const kept = this.lossesBeforeTransaction ?? this.losses.length
    const undone = this.losses.splice(kept)
    const isCommitted = this.dialect === 'mysql' && undone.some(({ isOfSchema }) => isOfSchema)
    if (isCommitted) for (const loss of undone) this.losses.push(loss)
    this.lossesBeforeTransaction = undefined
  }

  private create(statement: Statement): void {
    const kindAt = skipping(statement, 1, /^(?:TEMP|TEMPORARY|GLOBAL|LOCAL|UNLOGGED|VIRTUAL)$/)
    if (!/^(?:TABLE|SCHEMA|DATABASE)$/.test(statement[kindAt]?.key ?? '')) {
      // The body of a trigger or a procedure runs later, if ever.
      this.isInRoutine = statement.some(({ key }) => key === 'BEGIN') && statement.at(-1)?.key !== 'END'
      return
    }
    const isTemporary = statement.slice(1, kindAt).some(({ key }) => key.startsWith('TEMP'))
    if (statement[kindAt + 1]?.key === 'IF' && !isTemporary) return
    this.made.add(nameAt(statement, skipping(statement, kindAt + 1, NOISE)).name.toLowerCase())
  }

  private drop(statement: Statement): void {
    const kind = statement[1]?.text.toLowerCase() ?? ''
    const names = statement.slice(2)
    if (/^(?:table|tables|database|schema|keyspace)$/.test(kind)) this.loseEach(names, (name) => `the ${kind} ${name}`)
    else if (kind === 'owned') this.loseEach(names.slice(1), (name) => `every table that ${name} owns`)
    else if (/^(?:type|domain|extension|user)$/.test(kind) && statement.at(-1)?.key === 'CASCADE') {
      this.loseEach(names, (name) => `the data that depends on the ${kind} ${name}`)
    }
  }

  private alter(statement: Statement): void {
    if (statement[1]?.key !== 'TABLE') return
    const { name: table, end } = nameAt(statement, skipping(statement, 2, NOISE))
    if (this.isNew(table)) return
    for (const action of splitAt(statement.slice(end), ',')) {
      const [verb, kind] = [action[0]?.key, action[1]?.key ?? '']
      const part = action[skipping(action, 1, /^(?:COLUMN|PARTITION|IF|NOT|EXISTS)$/)]?.text ?? ''
      const column = `${table}.${part}`
      if (verb === 'ADD' && !action.some(({ key }) => key === 'EXISTS')) this.made.add(column.toLowerCase())
      if ((verb !== 'DROP' && verb !== 'TRUNCATE') || NOT_A_COLUMN.test(kind) || this.isNew(column)) continue
      this.lose(kind === 'PARTITION' ? `the partition ${part} of ${table}` : `the column ${column}`, true)
    }
  }

  private changeWithin(statement: Statement): void {
    for (let at = 1; at < statement.length; at++) {
      const { key, depth } = statement[at] as Statement[number]
      const isStart =
        (key === 'DELETE' || key === 'UPDATE') && !/^(?:FOR|DO|KEY|THEN|ON)$/.test(statement[at - 1]?.key ?? '')
      if (!isStart) continue
      const start = at
      while ((statement[at + 1]?.depth ?? depth - 1) >= depth) at++
      this.change(statement.slice(start, at + 1))
    }
  }

  private change(statement: Statement): void {
    const clauseAt = (words: RegExp): number =>
      statement.findIndex(({ key, depth }) => depth === statement[0]?.depth && words.test(key))
    const { name: table, end } = nameAt(statement, skipping(statement, 1, NOISE))
    if (this.isNew(table) || clauseAt(/^(?:LIMIT|TOP|JOIN)$/) >= 0) return
    const [whereAt, tailAt] = [clauseAt(/^WHERE$/), clauseAt(/^(?:RETURNING|ORDER)$/)]
    if (whereAt >= 0 && !matchesEveryRow(statement.slice(whereAt + 1, tailAt > whereAt ? tailAt : undefined))) return
    // What follows the table is not known, and may well be the condition.
    if (whereAt < 0 && statement.length === end + 1 && !isKnown(statement[end]?.text ?? '')) return
    if (statement[0]?.key === 'DELETE') {
      this.lose(`every row of ${table}`, false)
      return
    }
    const setAt = clauseAt(/^SET$/)
    const columns = setAt < 0 ? [] : splitAt(statement.slice(setAt + 1), ',').map(([column]) => column?.text ?? '')
    const old = columns.filter((column) => !this.isNew(`${table}.${column}`))
    if (old.length > 0) this.lose(`the ${old.slice(0, 4).join(', ')} of every row of ${table}`, false)
  }

  private loseEach(list: Statement, describe: (name: string) => string): void {
    for (const item of splitAt(list, ',')) {
      const { name } = nameAt(item, skipping(item, 0, NOISE))
      // A statement that is put together as text may end before its name.
      if (!this.isNew(name)) this.lose(describe(name === '' || name === '%' ? '…' : name), true)
    }
  }

  private isNew(name: string): boolean {
    return this.made.has(name.toLowerCase()) || /^(?:#|(?:pg_)?temp\.)/i.test(name)
  }

  private lose(what: string, isOfSchema: boolean): void {
    this.losses.push({ what, isOfSchema })
  }
}
