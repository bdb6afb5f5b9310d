/** Shows the last four characters, and only of a secret long enough to stay one without them. */
export function maskSecret(secret: string): string {
  return `…${secret.length >= 12 ? secret.slice(-4) : ''}`;
}

const SHORTEST_SECRET = 6;

/** Only the start of a reply is kept, so it may end in the middle of a secret. */
function withoutCutEnd(text: string, secret: string): string {
  const start = secret.slice(0, SHORTEST_SECRET);
  let at = text.indexOf(start, text.length - secret.length);
  while (at !== -1 && !secret.startsWith(text.slice(at))) at = text.indexOf(start, at + 1);
  return at === -1 ? text : `${text.slice(0, at)}…`;
}

/** Takes secrets out of text that came back from outside, since error pages like to repeat the request. */
export function redact(text: string, secrets: readonly string[]): string {
  if (secrets.length === 0) return text;
  // Longest first, or one that is part of another would leave the rest of that one in sight.
  const hidden = secrets
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return hidden.reduce((clean, secret) => withoutCutEnd(clean.replaceAll(secret, '…'), secret), text);
}
