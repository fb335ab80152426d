// What the other meters may read.

export type ContextMeterState = { isShown: boolean }

declare module 'claude-code' {
  interface PluginState {
    'context-meter': { isShown: ContextMeterState['isShown'] }
  }
}
