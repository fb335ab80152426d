/** Bash would drop the backslashes of a Windows path, which the one who wrote it did not mean. */
export function withForwardSlashes(command: string): string {
  return command.replace(/(?<=^|[\s"'=])(?:[A-Za-z]:|\.{1,2}|~)\\[\w.][^\s"'|;&]*/g, (path) =>
    path.replace(/\\+/g, '/'),
  )
}

/** As much of PowerShell and cmd as it takes to see a file or a variable being printed. */
export function asBash(command: string): string {
  return command
    .replaceAll('\\', '/')
    .replace(/\$env:USERPROFILE|%USERPROFILE%/gi, '$HOME')
    .replace(/(?<=^|[;\n]) *(?="?\$env:\w+"? *(?:$|[;\n|]))/gi, 'echo ')
    .replace(/\$env:|%(?=\w+%)/gi, '$')
    .replace(/(?<=^|[;\n|] *)ls(?= env:)/gi, 'dir')
}
