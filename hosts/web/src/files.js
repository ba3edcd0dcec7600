// The files of songs. The library reads them without waiting, so they are fetched beforehand.

let versions = 0;

/** @param {string} name of a module of Node's, which a bundler must not look for */
const fromNode = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/**
 * Makes an address absolute: from the page, or in Node from the working directory.
 * @param {string | URL} address
 * @returns {Promise<URL>}
 */
export async function locate(address) {
  if (typeof location !== 'undefined') {
    return new URL(address, typeof document === 'undefined' ? location.href : document.baseURI);
  }
  return /^[a-z]{2,}:/.test(String(address)) ? new URL(address) :
    (await fromNode('node:url')).pathToFileURL(address);
}

/**
 * @param {URL} url
 * @returns {Promise<Uint8Array>}
 */
export async function download(url) {
  if (url.protocol === 'file:') {
    return (await fromNode('node:fs/promises')).readFile(url);
  }
  const response = await fetch(url, {cache: 'no-cache'});
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** A song's folder, with the files that are at hand. */
export class Folder {
  /** @param {?URL} base the song's address, if files may be fetched */
  constructor(base) {
    this.base = base;
    /** @type {?string} the path of the file that `base` itself is, query and all */
    this.song = null;
    /** @type {Map<string, {bytes: Uint8Array, version: number}>} */
    this.files = new Map();
  }

  /**
   * @param {string} path
   * @param {string | ArrayBuffer | Uint8Array} content
   */
  put(path, content) {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) :
      content instanceof Uint8Array ? content : new Uint8Array(content);
    this.files.set(path.replace(/^(\.\/)+/, ''), {bytes, version: ++versions});
  }

  /**
   * A path is only ever a path, so a song cannot make the page call another site.
   * @param {string} path
   */
  async fetch(path) {
    const escaped = path.split('/').map(encodeURIComponent).join('/').replace(/^\/+/, '/');
    const base = /** @type {URL} */ (this.base);
    this.put(path, await download(path === this.song ? base : new URL(escaped, base)));
  }
}
