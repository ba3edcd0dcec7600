// Completes a song's keys and values from its JSON schema.

/**
 * @typedef {{$ref?: string, description?: string, properties?: Record<string, Schema>,
 *            additionalProperties?: Schema | boolean, examples?: unknown[], enum?: unknown[],
 *            definitions?: Record<string, Schema>}} Schema
 * @typedef {import('@codemirror/autocomplete').Completion} Completion
 * @typedef {import('./wend/src/model.js').Names} Names
 */

const TOKEN = /((?:^|\s)#.*)|("[^"]*"|'[^']*'|[^\s,:{}[\]#][^,:{}[\]#]*):(?!\S)|"[^"]*"|[{}[\],]/g;

/**
 * The keys that lead to the end of `text`. A YAML parser would not do: a half-typed key is not yet
 * one, and an open brace is an error.
 * @param {string} text
 * @returns {?{path: string[], inValue: boolean}} null in a comment
 */
export function placeAtEnd(text) {
  /** @type {{key?: string, indent: number, line: number}[]} a bracket has no key */
  const stack = [];
  const top = () => stack[stack.length - 1];
  const inBrackets = () => stack.some(({key}) => key === undefined);
  const lines = text.split('\n');
  let inComment = false;
  lines.forEach((content, line) => {
    const indent = content.search(/\S|$/);
    const counts = /^\s*[^\s#]/.test(content) || line === lines.length - 1;
    while (counts && !inBrackets() && top() && top().indent >= indent) {
      stack.pop();
    }
    inComment = false;
    for (const [token, comment, key] of content.matchAll(TOKEN)) {
      inComment = Boolean(comment);
      if (key || token === '{' || token === '[') {
        stack.push({key: key?.trim().replace(/^["']|["']$/g, ''), indent, line});
      } else if (/^[,}\]]$/.test(token) && inBrackets()) {
        while (top().key !== undefined) {
          stack.pop();
        }
        stack.length -= Number(token !== ',');
      }
    }
  });
  const inValue = top()?.key !== undefined && (inBrackets() || top().line === lines.length - 1);
  return inComment ? null : {path: stack.flatMap(({key}) => key ?? []), inValue};
}

/**
 * @param {Schema} root
 * @param {Schema | boolean | undefined} schema
 * @returns {Schema}
 */
function resolve(root, schema) {
  return typeof schema !== 'object' ? {} :
    schema.$ref ? root.definitions?.[schema.$ref.replace(/.*\//, '')] || {} : schema;
}

/**
 * @param {Schema} root
 * @param {string[]} path
 */
function schemaAt(root, path) {
  return path.reduce(({properties = {}, additionalProperties}, key) =>
    resolve(root, new Map(Object.entries(properties)).get(key) || additionalProperties), root);
}

/**
 * @param {Schema} root
 * @param {Names} names
 * @param {string[]} path
 * @returns {Completion[]}
 */
function keysAt(root, names, path) {
  const schema = schemaAt(root, path);
  if (schema === root.definitions?.drums) {
    return names.drums.map((label) => ({label, apply: `${label}: `}));
  }
  return Object.entries(schema.properties || {}).filter(([label]) => label !== '$schema')
    .map(([label, each]) => ({label, apply: `${label}: `, info: resolve(root, each).description}));
}

/**
 * @param {Schema} root
 * @param {Names} names
 * @param {string[]} path
 * @param {string} typed
 * @returns {Completion[]}
 */
function valuesAt(root, names, path, typed) {
  const schema = schemaAt(root, path);
  const {instrument, scale, section_scale: sectionScale} = root.definitions || {};
  const [scaleRoot] = /^[A-G][#b]? /.exec(typed) || [];
  const values = schema === instrument ? names.instruments :
    (schema === scale || schema === sectionScale) && scaleRoot ?
      names.scales.map((name) => scaleRoot + name) : schema.enum || schema.examples || [];
  return values.map((value) => ({label: String(value)}));
}

/**
 * @param {Schema} root
 * @param {Names} names
 * @returns {import('@codemirror/autocomplete').CompletionSource}
 */
export function completer(root, names) {
  return ({state, pos, explicit}) => {
    const before = state.sliceDoc(0, pos);
    const line = before.slice(state.doc.lineAt(pos).from);
    const typed = line.replace(/.*[:,{[]/, '').trimStart();
    const place = placeAtEnd(before);
    if (!place || !typed && !explicit) {
      return null;
    }
    const options = place.inValue ? valuesAt(root, names, place.path, typed) :
      keysAt(root, names, place.path);
    // A value that is complete gets no list, which would take the Enter that follows it.
    const done = place.inValue && !explicit && options.some(({label}) => label === typed);
    return done ? null : {from: pos - typed.length, options};
  };
}
