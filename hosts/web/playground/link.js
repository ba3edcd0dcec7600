// A song in a link. It is in the fragment, which a browser sends to no server.

const PREFIX = '#song=';
const MAX_BYTES = 2 ** 20;

/** @type {Record<string, new (format: string) => TransformStream>} TypeScript 4 lacks these two */
const {CompressionStream, DecompressionStream} = /** @type {any} */ (globalThis);

/** @param {Uint8Array} bytes */
const streamOf = (bytes) => /** @type {ReadableStream} */ (new Response(bytes).body);

/** @param {string} text */
export async function linkTo(text) {
  const packed = streamOf(new TextEncoder().encode(text))
    .pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return new URL(PREFIX + letters.replace(/\+/g, '-').replace(/\//g, '_').replace(/=+$/, ''),
    location.href).href;
}

export function addressHasSong() {
  return location.hash.startsWith(PREFIX);
}

/** It throws if the link is damaged, or unpacks to more than a song may be. */
export async function songInAddress() {
  const letters = location.hash.slice(PREFIX.length).replace(/-/g, '+').replace(/_/g, '/');
  let length = 0;
  const limit = new TransformStream({
    transform(piece, output) {
      length += piece.length;
      return length > MAX_BYTES ? output.error(new RangeError()) : output.enqueue(piece);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0));
    const unpacked = streamOf(bytes).pipeThrough(new DecompressionStream('deflate'));
    return await new Response(unpacked.pipeThrough(limit)).text();
  } catch (error) {
    throw new Error(length > MAX_BYTES ? 'The song in that link is past the limit of 1 MB.' :
      'That link is damaged or cut short. Ask for all of it, or for the song as a file.');
  }
}
