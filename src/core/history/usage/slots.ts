/** Numbers ids in the order in which they are first seen. A `Map` would make an object of each, at ten times the cost. */
export class Slots {
  size = 0
  private readonly ids: Float64Array
  /** One more than the slot, so that 0 is a free place. */
  private readonly slots: Uint32Array

  constructor(most: number) {
    const places = 2 ** Math.ceil(Math.log2(most * 1.5 + 2))
    this.ids = new Float64Array(places)
    this.slots = new Uint32Array(places)
  }

  /** The id is a hash already. A new one gets the slot that `size` gave. */
  slotOf(id: number): number {
    const { ids, slots } = this
    const mask = slots.length - 1
    let place = id & mask
    while (slots[place] !== 0 && ids[place] !== id) place = (place + 1) & mask
    if (slots[place] === 0) {
      ids[place] = id
      slots[place] = ++this.size
    }
    return (slots[place] as number) - 1
  }
}
