// The number fields of a hand calculation, and the call of `check` that they stand for.

const NUMBER_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Converts a number or a fraction, with either decimal mark, to Python.
 * @param {string} text
 * @returns {string | undefined} "..." if `text` is blank, and undefined if it is invalid.
 */
export function convertNumber(text) {
  if (!text.trim()) return "...";
  if (/\d\p{No}/u.test(text)) return undefined; // normalizing would join the digits of 1½ or 2²
  const normalized = text.normalize("NFKC").replace(/[−–]/g, "-").replaceAll(",", ".");
  const parts = normalized.split(/[/⁄÷]/).map((part) => part.trim().replace(/^-\s+/, "-"));
  const [numerator, denominator = 1] = parts.map(Number);
  const isValid = parts.length <= 2 && parts.every((part) => NUMBER_PATTERN.test(part));
  const isFiniteValue = [numerator / denominator, denominator].every(Number.isFinite);
  return isValid && isFiniteValue ? parts.map(Number).join(" / ") : undefined;
}

/** @typedef {{ source?: string, fields?: Record<string, string> }} FieldRecord */

export class NumberFields {
  /** @type {FieldRecord} */
  #record = { source: undefined, fields: undefined };

  /**
   * @param {HTMLElement} element Its `data-template` is the call, with `{name}` for each field.
   * @param {() => void} onEdit
   * @param {() => void} onRun
   */
  constructor(element, onEdit, onRun) {
    this.inputs = [...element.querySelectorAll("input")];
    this.template = element.dataset.template ?? "";
    element.addEventListener("input", () => {
      const fields = Object.fromEntries(this.inputs.map(({ name, value }) => [name, value]));
      const isBlank = this.inputs.every(({ value }) => !value);
      this.#record = isBlank
        ? { source: undefined, fields: undefined }
        : { source: this.#formatCall(fields), fields };
      for (const input of this.inputs) input.setCustomValidity("");
      onEdit();
    });
    element.addEventListener("keydown", ({ key }) => key === "Enter" && onRun());
  }

  getRecord() {
    return this.#record;
  }

  /** @param {FieldRecord} record */
  setRecord({ source, fields }) {
    this.#record = { source, fields };
    // Code from a notebook has no fields of its own, so they show the arguments of its call.
    const call = source?.split(".check(")[1] ?? "";
    const values = call.replace(/\w+\s*=|\.\.\.|[[\]()\s]/g, "").split(",");
    const isCurrent = fields && this.#formatCall(fields) === source;
    for (const [index, input] of this.inputs.entries()) {
      input.value = (isCurrent ? fields[input.name] : values[index]) ?? "";
    }
  }

  /** Points out the first field that is not a number, and returns whether there is none. */
  reportValidity() {
    return this.inputs.every((input) => {
      const message = "Enter a number or a fraction, such as -1.5, 0,25 or 2/7.";
      input.setCustomValidity(convertNumber(input.value) ? "" : message);
      return input.reportValidity();
    });
  }

  /** @param {Record<string, string>} fields */
  #formatCall(fields) {
    return this.template.replace(
      /\{(.*?)\}/g,
      (_, name) => convertNumber(fields[name] ?? "") ?? "...",
    );
  }
}
