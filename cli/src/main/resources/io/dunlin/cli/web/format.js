const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const whole = (number) => Math.round(number).toLocaleString("en");
export const percent = (fraction) => `${Math.round(100 * fraction)}%`;
export const millis = (value) => `${significant.format(value)} ms`;
export const brief = new Intl.NumberFormat("en", { notation: "compact" }).format;

export function size(bytes) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${significant.format(bytes / 1024 ** unit)} ${["B", "KB", "MB", "GB", "TB"][unit]}`;
}

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/** Names come from other nodes, so content is only ever set as text. */
export function element(tag, content = [], className = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...[content].flat());
  return made;
}
