// Prints a song's events, for same_events. Usage: print_events.mjs BUNDLE SONG SCRIPT SEED BARS
import {readFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [bundle, url, script, seed, bars] = process.argv.slice(2);
const {render} = await import(pathToFileURL(`${bundle}/index.js`));
const {bytes} = await render({url, seed},
  {format: 'json', bars: Number(bars), script: readFileSync(script, 'utf8')});
// Only this package adds the places in the song's text.
process.stdout.write(Buffer.from(bytes).toString().replace(/,"(written|hit)":{[^}]*}/g, ''));
