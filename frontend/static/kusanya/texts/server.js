// Asking the server. The answer to a failure is { error }, with a sentence to show.
export function token() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  // The second header has a signed-out request refused, where it would be sent to the sign-in page.
  return {
    "X-CSRFToken": cookie ?? document.querySelector("[name=csrfmiddlewaretoken]").value,
    "HX-Request": "true",
  };
}

export function troubles(status) {
  if (status === 401)
    return "You are signed out. Sign in in another tab, then try again: nothing here is lost.";
  if (status === 403 || status === 404) return "This text was deleted, or you may no longer change it.";
  return "That did not go through. Check the connection and try again: nothing here is lost.";
}

export async function ask(address, order) {
  let status = 0;
  try {
    const headers = { ...token(), "Content-Type": "application/json" };
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(order), signal });
    status = response.status;
    return await response.json();
  } catch {
    return { error: troubles(status) };
  }
}
