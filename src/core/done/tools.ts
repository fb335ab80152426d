// The tools whose calls the gate looks at.

export const SHELL_TOOL = /^(?:Bash|PowerShell|Monitor)$/
export const FILE_TOOL = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/
export const WRITING_MCP_TOOL = /^mcp__.*__.*(?:write|edit|replace|insert|patch|rename|move|(?:create|delete).*file)/i
export const TASK_TOOL = /^(?:TaskCreate|TaskUpdate|TodoWrite)$/
