// The audio thread's part: it plays the blocks that the worker sends, and does nothing else. So no
// load, decode or allocation of the library's can hold it up.

/**
 * The names that an AudioWorklet has, for which TypeScript has no declarations.
 * @type {{AudioWorkletProcessor: new () => {port: MessagePort}, currentFrame: number,
 *         registerProcessor: (name: string, processor: unknown) => void}}
 */
const scope = /** @type {any} */ (globalThis);

/** @typedef {{frame: number, samples: Float32Array}} Block `frame` counts from the song's start */

scope.registerProcessor('wend', class extends scope.AudioWorkletProcessor {
  constructor() {
    super();
    /** @type {(?Block)[]} null follows the last */
    this.blocks = [];
    this.used = 0; // samples of the first block
    this.origin = NaN; // the context's frame at the performance's start
    this.starved = false;
    this.worker = this.port; // until the worker's own arrives
    this.port.onmessage = ({data}) => {
      this.worker = data;
      this.worker.onmessage = (message) => this.blocks.push(message.data);
    };
  }

  /**
   * Asks the worker for more. After a gap, the rest of the song is heard that much later.
   * @param {Block} block
   * @param {number} frame of the context
   */
  begin(block, frame) {
    this.worker.postMessage({frame: block.frame, at: Date.now(), starved: this.starved});
    if (this.starved || Number.isNaN(this.origin)) {
      this.origin = frame - block.frame;
      this.port.postMessage(this.origin);
    }
    this.starved = false;
  }

  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process(inputs, [[left, right]]) {
    for (let i = 0; i < left.length; i++) {
      const block = this.blocks[0];
      if (!block) {
        this.starved = !Number.isNaN(this.origin);
        return block !== null;
      }
      if (this.used === 0) {
        this.begin(block, scope.currentFrame + i);
      }
      left[i] = block.samples[this.used++];
      right[i] = block.samples[this.used++];
      if (this.used === block.samples.length) {
        this.blocks.shift();
        this.used = 0;
      }
    }
    return true;
  }
});

export {};
