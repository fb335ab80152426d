export function toggle(brief: string): { kind: 'boolean'; default: false; withNegated: false; brief: string } {
  return { kind: 'boolean', default: false, withNegated: false, brief }
}
