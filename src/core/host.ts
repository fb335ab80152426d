/** All that the core knows of the outside. The mod and the Node adapter each implement it. */
export interface Host {
  /** Describes the name itself, not what a link leads to. Undefined when nothing is there; may reject with `NotPermitted`. */
  stat(path: string): Promise<FileInfo | undefined>
  /** Where a link finally leads. Undefined when it leads nowhere. */
  realPath(path: string): Promise<string | undefined>
  /** Undefined when this user may not list the folder. */
  list(path: string): Promise<Entry[] | undefined>
  read(path: string): Promise<string>
  /** Rejects when the program cannot start or outlasts its time. */
  run(argv: readonly string[], options: RunOptions): Promise<RunResult>
  variable(name: string): Promise<string | undefined>
  environment(): Promise<ReadonlyMap<string, string>>
  /** Milliseconds since the epoch. */
  now(): number
  /** Calls back later, unless the function that it returns is called first. */
  after(ms: number, callback: () => void): () => void
}

/** What saving and restoring need besides. Judging is given only a `Host`, so it cannot write. */
export interface WritingHost extends Host {
  /** Owner-only, as are the folders that it makes above. One that is there is left as it is. */
  makeFolder(path: string): Promise<void>
  setMode(folder: string, mode: number): Promise<void>
  /** A new file is owner-only, as are the folders that it makes above. */
  write(path: string, text: string): Promise<void>
  /**
   * Adds to a file whose name starts with `stem` and a dot, and ends in `.jsonl`. Several processes may at once. With
   * `mayWait`, it need reach the disk only in a moment, or before this process next lists a folder.
   */
  append(stem: string, text: string, mayWait: boolean): Promise<void>
  rename(from: string, to: string): Promise<void>
  /** A file or a link, if it is there. */
  remove(path: string): Promise<void>
  removeTree(folder: string): Promise<void>
  details(paths: readonly string[]): Promise<(Details | undefined)[]>
  linkTarget(link: string): Promise<string>
  /** Eight random hex digits. */
  newId(): string
}

export interface Details {
  readonly mode: number
  /** Zero when the system does not say. */
  readonly createdMs: number
}

export type FileKind = 'file' | 'folder' | 'link' | 'other'

export interface FileInfo {
  readonly kind: FileKind
  readonly size: number
  /** Zero when the host did not say. */
  readonly modifiedMs: number
}

export interface Entry extends FileInfo {
  readonly name: string
}

export interface RunOptions {
  cwd: string
  env: Record<string, string>
  stdin: string
  timeoutMs: number
}

export interface RunResult {
  exitCode: number
  stdout: string
  stderr: string
}

export type Platform = 'linux' | 'macos' | 'windows'

/** Where a command is about to run, with paths as the system spells them. */
export interface Whereabouts {
  cwd: string
  /** The folder the conversation was started in, when it is known. */
  project: string | undefined
  platform: Platform
}
