// The globals beyond ECMAScript that both Node and a mod have, and that the core uses.
declare function atob(encoded: string): string
declare function btoa(bytes: string): string
declare class TextEncoder {
  encode(text: string): Uint8Array
}
