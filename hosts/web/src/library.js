// An instance of the WebAssembly: its imports, its memory, and calls that may fail.
import {download} from './files.js';
import {WendError, refusal} from './model.js';

/**
 * @typedef {import('./files.js').Folder} Folder
 * @typedef {import('./model.js').Diagnostic} Diagnostic
 * @typedef {(output: number, seconds: number, bytes: number[]) => void} MidiListener
 */

const NOT_SUPPORTED = 52; // WASI's ENOSYS
const RESULT_BYTES = 16;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

export function compile() {
  compiled = compiled || download(new URL('../wend.wasm', import.meta.url))
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((error) => {
      compiled = undefined;
      throw refusal(`cannot load wend.wasm: ${error.message}`);
    });
  return compiled;
}

export class Library {
  /** @param {WebAssembly.Module} module */
  static async start(module) {
    const library = new Library();
    const instance = await WebAssembly.instantiate(module, library.importsFor(module));
    library.c = /** @type {any} */ (instance.exports);
    library.memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    library.c._initialize();
    library.diagnostics = library.c.wend_diagnostics_new();
    return library;
  }

  constructor() {
    /** @type {Record<string, (...values: number[]) => number>} */
    this.c = {};
    this.memory = new WebAssembly.Memory({initial: 0});
    this.diagnostics = 0;
    /** @type {Map<number, any>} the folders, open files and MIDI listeners that C refers to */
    this.handles = new Map();
    this.lastHandle = 0;
    /** @type {?{folder: Folder, path: string}} the file that the last call could not find */
    this.missing = null;
    /** @type {Diagnostic[]} of the last call */
    this.warnings = [];
    /** Called often while files are read and decoded. It may render and poll any engine. */
    this.whileBusy = () => {};
  }

  /** @param {unknown} value */
  keep(value) {
    this.handles.set(++this.lastHandle, value);
    return this.lastHandle;
  }

  /**
   * There is no operating system, so each call of one fails, apart from the clock and randomness.
   * @param {WebAssembly.Module} module
   */
  importsFor(module) {
    /** @type {Record<string, Record<string, Function>>} */
    const imports = {};
    const known = {...this.hostImports(), ...this.systemImports()};
    for (const {module: group, name} of WebAssembly.Module.imports(module)) {
      const fallback = group.startsWith('wasi') ? () => NOT_SUPPORTED :
        name.startsWith('__syscall') ? () => -NOT_SUPPORTED :
          () => { throw new Error(`wend.wasm called ${name}`); };
      imports[group] = {...imports[group], [name]: known[name] || fallback};
    }
    return imports;
  }

  /** @returns {Record<string, (...values: any[]) => unknown>} */
  systemImports() {
    const view = () => new DataView(this.memory.buffer);
    return {
      emscripten_notify_memory_growth: () => {},
      environ_sizes_get: (count, size) => {
        view().setUint32(count, 0);
        view().setUint32(size, 0);
        return 0;
      },
      environ_get: () => 0,
      clock_time_get: (clock, precision, result) => {
        const milliseconds = (clock === 0 ? performance.timeOrigin : 0) + performance.now();
        view().setBigUint64(result, BigInt(Math.round(milliseconds * 1e6)), true);
        return 0;
      },
    };
  }

  /** @returns {Record<string, (...values: number[]) => unknown>} those that binding.c declares */
  hostImports() {
    const {handles} = this;
    return {
      open: (handle, address) => {
        const [folder, path] = [handles.get(handle), this.textAt(address)];
        const file = folder.files.get(path);
        this.missing = file ? this.missing : {folder, path};
        return file ? this.keep(file) : 0;
      },
      length: (file) => handles.get(file).bytes.length,
      version: (file) => handles.get(file).version,
      read: (folder, file, offset, address, count) => {
        this.whileBusy();
        this.bytesAt(address, count).set(handles.get(file).bytes.subarray(offset, offset + count));
        return count;
      },
      forget: (folder, file) => handles.delete(file),
      release: (folder) => handles.delete(folder),
      busy: () => this.whileBusy(),
      midi: (listener, output, seconds, address, length) =>
        handles.get(listener)(output, seconds, [...this.bytesAt(address, length)]),
    };
  }

  /**
   * A view, which lasts until the memory next grows.
   * @param {number} address
   * @param {number} [length]
   */
  bytesAt(address, length) {
    return new Uint8Array(this.memory.buffer, address >>> 0, length);
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  wordsAt(address, count) {
    return [...new Uint32Array(this.memory.buffer, address >>> 0, count)];
  }

  /** @param {number} address */
  textAt(address) {
    const bytes = this.bytesAt(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {number} address of text, which is then freed */
  takeText(address) {
    if (!address) {
      throw refusal('out of memory');
    }
    const text = this.textAt(address);
    this.c.free(address);
    return text;
  }

  /** @param {number} address */
  takeJson(address) {
    return JSON.parse(this.takeText(address));
  }

  /** @param {number} size */
  allocate(size) {
    const address = this.c.malloc(size);
    if (!address) {
      throw refusal('out of memory');
    }
    this.bytesAt(address, size).fill(0);
    return address;
  }

  /**
   * Calls a function whose last argument is a list of diagnostics, and throws if it fails.
   * @param {string} name
   * @param {(string | number | typeof RESULT | typeof LENGTH)[]} values
   * @returns {number[]} the words at RESULT
   */
  call(name, ...values) {
    const result = this.allocate(RESULT_BYTES);
    const allocated = [result];
    try {
      let length = 0;
      const numbers = values.map((value) => {
        if (typeof value !== 'string') {
          return value === RESULT ? result : value === LENGTH ? length : Number(value);
        }
        const bytes = new TextEncoder().encode(value);
        const address = this.allocate((length = bytes.length) + 1);
        allocated.push(address);
        this.bytesAt(address).set(bytes);
        return address;
      });
      this.missing = null;
      this.check(this.c[name](...numbers, this.diagnostics));
      return this.wordsAt(result, RESULT_BYTES / 4);
    } finally {
      allocated.forEach((address) => this.c.free(address));
    }
  }

  /** @param {number} status */
  check(status) {
    /** @type {(Diagnostic & {warning?: boolean})[]} */
    const all = this.takeJson(this.c.web_diagnostics(this.diagnostics));
    const error = all.find((each) => !each.warning);
    all.forEach((each) => delete each.warning);
    if (status !== 0) {
      throw error ? new WendError(error) : refusal(this.textAt(this.c.wend_status_text(status)));
    }
    this.warnings = all;
  }
}

/** Arguments for call(): room for a result, and the length in bytes of the string before. */
export const RESULT = Symbol('result');
export const LENGTH = Symbol('length');
