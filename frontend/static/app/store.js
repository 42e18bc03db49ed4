// IndexedDB as promises. Outside "phone" and "profiles", a key is [profile id, name].

export const SLUG = location.pathname.split("/")[2];
export const PERSONAL = ["states", "tasks", "drafts", "recordings", "outbox", "answered", "last"];
const STORES = ["phone", "profiles", "media", ...PERSONAL];

/** Fires "change" when any tab has changed what the screens show. */
export const news = new EventTarget();
const tabs = new BroadcastChannel(SLUG);
tabs.onmessage = () => news.dispatchEvent(new Event("change"));

export function announce() {
  tabs.onmessage();
  tabs.postMessage(null);
}

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let opened;

async function open() {
  const request = indexedDB.open(`kusanya ${SLUG}`, 1);
  request.onupgradeneeded = () => STORES.map((name) => request.result.createObjectStore(name));
  const database = await result(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    opened = null;
  };
  return database;
}

/** All of `work` is kept, or none. It may await only its own requests, or the transaction ends early. */
export async function transact(work, mode = "readwrite") {
  opened ||= open();
  const transaction = (await opened).transaction(STORES, mode, { durability: "strict" });
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => resolve(transaction.error || new Error("Aborted"));
  });
  const db = {};
  for (const method of ["get", "getAll", "getAllKeys", "count", "delete"]) {
    db[method] = (store, key) => result(transaction.objectStore(store)[method](key));
  }
  db.put = (store, key, value) => result(transaction.objectStore(store).put(value, key));
  let value;
  try {
    value = await work(db);
  } catch (error) {
    if (!transaction.error) transaction.abort();
    throw transaction.error || error;
  }
  const failure = await ended;
  if (failure) throw failure;
  return value;
}

export const read = (work) => transact(work, "readonly");
export const get = (store, key) => read((db) => db.get(store, key));
export const getAll = (store, range) => read((db) => db.getAll(store, range));
export const put = (store, key, value) => transact((db) => db.put(store, key, value));
export const owned = (profile) => IDBKeyRange.bound([profile], [profile, []]);

/** Once the phone has been full, prompts' files are fetched only when they are shown. */
export const room = { short: false };

/** For people's own work, which takes the place of files that can be downloaded again. */
export async function keep(work) {
  try {
    return await transact(work);
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
    room.short = true;
    await transact((db) => db.delete("media", IDBKeyRange.lowerBound("")));
    return transact(work);
  }
}
