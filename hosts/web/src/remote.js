// Calls into a worker.
import {locate} from './files.js';
import {compile} from './library.js';
import {WendError, refusal} from './model.js';

/** @type {?Remote} one that has done its job, and has the built-in font ready for the next */
let idle = null;

export class Remote {
  static take() {
    const remote = idle && !idle.closed ? idle : new Remote();
    idle = null;
    return remote;
  }

  constructor() {
    this.worker = new Worker(new URL('./worker.js', import.meta.url), {type: 'module'});
    /** @type {Map<number, {resolve: (result: any) => void, reject: (error: unknown) => void}>} */
    this.pending = new Map();
    this.calls = 0;
    /** @type {unknown} why it has closed */
    this.closed = null;
    /** @type {(report: import('./playout.js').Report) => void} */
    this.onReport = () => {};
    this.ready = compile().then((module) => this.worker.postMessage({module}),
      (error) => this.close(error));
    this.worker.onerror = ({message}) =>
      this.close(new Error(`Wend's worker failed: ${message || 'it could not be loaded'}`));
    this.worker.onmessage = ({data}) =>
      data.report ? this.onReport(data.report) : this.settle(data);
  }

  /** @param {{id: number, result?: any, diagnostic?: any, failure?: string}} answer */
  settle({id, result, diagnostic, failure}) {
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (call && (diagnostic || failure)) {
      call.reject(diagnostic ? new WendError(diagnostic) : new Error(failure));
    } else if (call) {
      call.resolve(result);
    }
  }

  /**
   * @param {string} method
   * @param {unknown[]} values
   * @returns {Promise<any>}
   */
  async call(method, ...values) {
    await this.ready;
    if (this.closed) {
      throw this.closed;
    }
    const id = ++this.calls;
    const ports = values.flatMap((each) => each instanceof MessagePort ? [each] : []);
    this.worker.postMessage({id, method, values}, ports);
    return new Promise((resolve, reject) => this.pending.set(id, {resolve, reject}));
  }

  /** Keeps it for the next job, unless another is kept or it is still at work. */
  putAway() {
    if (idle || this.pending.size > 0) {
      this.close();
    } else {
      idle = this;
    }
  }

  /** @param {unknown} reason with which calls are refused from now on */
  close(reason = refusal('the player has stopped')) {
    this.closed = this.closed || reason;
    this.worker.terminate();
    this.pending.forEach(({reject}) => reject(reason));
    this.pending.clear();
  }
}

/**
 * A source for a worker, which does not know the page's address.
 * @param {import('./model.js').Source} source
 */
export async function portable(source) {
  const {url, base} = Object(source);
  return typeof source !== 'object' ? source :
    {...source, url: url && (await locate(url)).href, base: base && (await locate(base)).href};
}
