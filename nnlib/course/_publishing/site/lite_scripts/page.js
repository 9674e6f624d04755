// Two things that JupyterLite's page lacks: a notice that Python is loading, or what is amiss,
// and the open notebook's name in the address, so that a reload comes back to it.

const LOADING =
  "Python is loading in your browser, which can take up to a minute. " +
  "Read on: the cells that you run will wait for it.";
const FAILED = "Python could not be loaded. Check your connection, and reload the page.";
const NO_FILES =
  "In this window Python cannot save your progress or read your files. " +
  "Open the course at an https address, in a window that is not private.";
const CROWDED =
  "Each open lesson takes about 0.4 GB of memory. " +
  "Close the tabs of those that you have finished: your work is saved.";
const ROOM = 3; // for Pythons, until the notice comes

const notice = document.createElement("div");
notice.id = "nnlib-notice";
notice.setAttribute("role", "status");
notice.hidden = true;
notice.style.cssText = `
  position: fixed; z-index: 10000; bottom: 36px; left: 50%; transform: translateX(-50%);
  box-sizing: border-box; width: max-content; max-width: min(92vw, 44em); padding: 10px 16px;
  border-radius: 6px; background: #0072b2; color: white; font: 15px/1.4 system-ui, sans-serif;
  overflow-wrap: anywhere; pointer-events: none`;
document.body.append(notice);

let failure = "";
new BroadcastChannel(new URL("failure", import.meta.url).href).onmessage = ({ data }) => {
  failure = data;
};

const started = new WeakSet(); // the kernels that have been idle

function message(session) {
  if (!session) return "";
  const kernel = session.session?.kernel;
  if (!kernel) return session.kernelDisplayStatus === "initializing" ? LOADING : "";
  if (kernel.status === "idle") started.add(kernel);
  if (kernel.status.endsWith("starting")) started.delete(kernel);
  if (!started.has(kernel)) return failure ? `${FAILED} (${failure.slice(0, 200)})` : LOADING;
  if (!navigator.serviceWorker) return NO_FILES;
  return [...jupyterapp.serviceManager.sessions.running()].length > ROOM ? CROWDED : "";
}

function remember(path) {
  const address = new URL(location);
  if (!path || address.searchParams.get("path") === path) return;
  address.searchParams.set("path", path);
  history.replaceState(history.state, "", address);
}

setInterval(() => {
  const widget = window.jupyterapp?.shell.currentWidget;
  const text = message(widget?.sessionContext);
  if (text !== notice.textContent) notice.textContent = text;
  notice.hidden = !text;
  remember(widget?.context?.path);
}, 200);
