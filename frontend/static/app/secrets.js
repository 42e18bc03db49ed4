// Keys, ids, hashes and seals.

/** Browsers offer hashing, microphones and offline pages only over HTTPS. */
export const SECURE = isSecureContext;

const utf8 = (text) => new TextEncoder().encode(text);
const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const digest = (bytes) => crypto.subtle.digest("SHA-256", bytes);

export const random = (length) => hex(crypto.getRandomValues(new Uint8Array(length)));
export const uuid = () => random(16).replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
export const sha256 = async (bytes) => hex(await digest(bytes));
export const holder = async (key) => sha256(await digest(utf8(key)));

export async function seal(key, text) {
  const method = { name: "HMAC", hash: "SHA-256" };
  const secret = await crypto.subtle.importKey("raw", await digest(utf8(key)), method, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", secret, utf8(text)));
}

/** What is kept in place of a PIN. */
export async function lockFor(pin, salt = random(16)) {
  const secret = await crypto.subtle.importKey("raw", utf8(pin), "PBKDF2", false, ["deriveBits"]);
  const method = { name: "PBKDF2", hash: "SHA-256", salt: utf8(salt), iterations: 100_000 };
  return { salt, hash: hex(await crypto.subtle.deriveBits(method, secret, 256)) };
}

/** Any script's digits as 0 to 9. Unicode keeps each set in order, in runs of whole tens. */
export const plainDigits = (text) =>
  text.replace(/\s/g, "").replace(/\p{Nd}/gu, (digit) => {
    let before = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before++;
    return before % 10;
  });
