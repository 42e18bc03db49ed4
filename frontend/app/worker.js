// The service worker. The server puts `const RELEASE = {folder, files}` before this.
// It keeps the app's files, and touches neither people's work nor the server's other routes.

const SHELL = registration.scope;
const CACHE = SHELL + RELEASE.folder;

/** Nothing is kept unless every file arrives, and none is a captive portal's or another release's. */
async function install() {
  const addresses = [SHELL, ...RELEASE.files.map((name) => CACHE + name)];
  const fetched = await Promise.all(
    addresses.map(async (address) => {
      const response = await fetch(address);
      if (response.headers.get("Kusanya-Release") !== RELEASE.folder) throw new Error(`Not ours: ${address}`);
      await response.clone().blob();
      return response;
    }),
  );
  const cache = await caches.open(CACHE);
  await Promise.all(addresses.map((address, place) => cache.put(address, fetched[place])));
  // An open page has all its code already, so it carries on, and the next start is the new release.
  await skipWaiting();
}

/** The release before this one stays, for a page that is loading it just now. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(SHELL) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (address !== SHELL && !address.startsWith(`${SHELL}app/`)) return;
  const kept = caches.match(address, { ignoreVary: true, ...(address === SHELL && { cacheName: CACHE }) });
  event.respondWith(kept.then((response) => response || fetch(event.request)));
});
