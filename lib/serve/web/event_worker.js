// A shared worker that reads /events once for all tabs. A browser opens only six connections to a
// server, so a stream for each tab would leave none for the sixth tab's requests.
//
// A tab posts its token to join, and null to leave. It gets arrays of events, and null at the end.
import {readEvents} from './http.js';

/** @type {Map<string, Set<MessagePort>>} the tabs that read each token's stream */
const streams = new Map();

/** @param {string} token */
function openStream(token) {
  /** @type {Set<MessagePort>} */
  const tabs = new Set();
  const post = (/** @type {unknown} */ message) => tabs.forEach((tab) => tab.postMessage(message));
  const close = () => {
    streams.delete(token);
    post(null);
  };
  streams.set(token, tabs);
  readEvents(token, post).then(close, close);
  return tabs;
}

self.addEventListener('connect', (event) => {
  const [tab] = /** @type {MessageEvent} */ (event).ports;
  tab.onmessage = ({data: token}) => {
    const tabs = streams.get(token);
    if (token === null) {
      streams.forEach((each) => each.delete(tab));
    } else if (tabs) {
      tabs.add(tab);
      tab.postMessage([]);
    } else {
      openStream(token).add(tab);
    }
  };
});
