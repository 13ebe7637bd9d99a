/**
 * Between protobuf's binary form and its JSON form with zeros spelled out, so that a message looks
 * the same from a stream as from a call. `schema.js` describes the messages.
 */

import { fromBase64, fromUtf8, joined, toBase64, toUtf8, viewOf } from "./bytes.js";
import { badRequest, Refusal } from "./refusal.js";
import { ENUMS, MESSAGES } from "./schema.js";

const [VARINT, EIGHT_BYTES, DELIMITED, FOUR_BYTES] = [0, 1, 2, 5];

/**
 * A varint is read as a bigint, and anything else as its bytes.
 * @typedef {object} Kind
 * @property {number} wire
 * @property {(raw: any) => any} read
 * @property {(value: any) => bigint | Iterable<number>} write Throws if the value does not fit.
 * @property {unknown} [zero] A message has none.
 */

/**
 * @param {32 | 64} bits JSON has the longer numbers as text.
 * @param {"unsigned" | "signed" | "zigzag"} form
 * @returns {Kind}
 */
function integer(bits, form) {
  const fit = form === "unsigned" ? BigInt.asUintN : BigInt.asIntN;
  const asJson = bits === 32 ? Number : String;
  return {
    wire: VARINT,
    zero: asJson(0),
    read: (raw) => asJson(fit(bits, form === "zigzag" ? (raw >> 1n) ^ -(raw & 1n) : raw)),
    write(value) {
      const whole = BigInt(value);
      demand(fit(bits, whole) === whole);
      return BigInt.asUintN(64, form === "zigzag" ? (whole << 1n) ^ (whole >> 63n) : whole);
    },
  };
}

/**
 * @param {"Uint32" | "Float64"} name
 * @param {4 | 8} size
 * @returns {Kind}
 */
function fixed(name, size) {
  return {
    wire: size === 4 ? FOUR_BYTES : EIGHT_BYTES,
    zero: 0,
    read: (raw) => viewOf(raw)[`get${name}`](0, true),
    write(value) {
      const bytes = new Uint8Array(size);
      viewOf(bytes)[`set${name}`](0, value, true);
      demand(viewOf(bytes)[`get${name}`](0, true) === value);
      return bytes;
    },
  };
}

/** @param {number} nanos As in "", ".500" or ".000000001". */
const fraction = (nanos) => `.${String(nanos).padStart(9, "0")}`.replace(/\.?(000)+$/, "");

/** @param {string} text Seconds, or a time of day. */
const nanosIn = (text) => Number((/\.(\d{1,9})/.exec(text)?.[1] ?? "").padEnd(9, "0"));

const INT32 = integer(32, "signed");

/** @type {Record<string, Kind>} */
const KINDS = {
  int32: INT32,
  int64: integer(64, "signed"),
  sint32: integer(32, "zigzag"),
  sint64: integer(64, "zigzag"),
  uint32: integer(32, "unsigned"),
  uint64: integer(64, "unsigned"),
  fixed32: fixed("Uint32", 4),
  double: fixed("Float64", 8),
  bool: {
    wire: VARINT,
    zero: false,
    read: Boolean,
    write: (value) => demand(typeof value === "boolean") && BigInt(value),
  },
  string: {
    wire: DELIMITED,
    zero: "",
    read: fromUtf8,
    write: (value) => demand(typeof value === "string") && toUtf8(value),
  },
  bytes: { wire: DELIMITED, zero: "", read: toBase64, write: fromBase64 },
  "google.Duration": {
    wire: DELIMITED,
    read(raw) {
      const { seconds, nanos } = readMessage("google.Duration", raw);
      const sign = nanos < 0 && seconds === "0" ? "-" : "";
      return `${sign}${seconds}${fraction(Math.abs(nanos))}s`;
    },
    write(text) {
      demand(/^-?\d+(\.\d{1,9})?s$/.test(text));
      const nanos = text.startsWith("-") ? -nanosIn(text) : nanosIn(text);
      return writeMessage("google.Duration", { seconds: Number.parseInt(text, 10), nanos });
    },
  },
  "google.Timestamp": {
    wire: DELIMITED,
    read(raw) {
      const { seconds, nanos } = readMessage("google.Timestamp", raw);
      return new Date(seconds * 1000).toISOString().replace(".000", fraction(nanos));
    },
    write(text) {
      const seconds = Math.floor(Date.parse(text) / 1000);
      return writeMessage("google.Timestamp", { seconds, nanos: nanosIn(text) });
    },
  },
};

/** @param {string} type */
const kindOf = (type) => (KINDS[type] ??= type in ENUMS ? enumKind(type) : messageKind(type));

/** @type {(type: string) => Kind} A value from a later release stays a number. */
function enumKind(type) {
  const names = ENUMS[type];
  const numbers = new Map(Object.entries(names).map(([number, name]) => [name, number]));
  return {
    wire: VARINT,
    zero: names[0],
    read: (raw) => names[INT32.read(raw)] ?? INT32.read(raw),
    write: (value) => INT32.write(typeof value === "number" ? value : numbers.get(value)),
  };
}

/** @type {(type: string) => Kind} */
function messageKind(type) {
  return {
    wire: DELIMITED,
    read: (raw) => readMessage(type, raw),
    write: (value) => demand(typeof value === "object") && writeMessage(type, value),
  };
}

/** @param {boolean} holds */
function demand(holds) {
  if (!holds) throw new RangeError();
  return holds;
}

class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get hasMore() {
    return this.#at < this.#bytes.length;
  }

  /** @param {number} wire */
  next(wire) {
    if (wire === VARINT) return this.#varint();
    const size = wire === DELIMITED ? Number(this.#varint()) : wire === EIGHT_BYTES ? 8 : 4;
    demand(this.#at + size <= this.#bytes.length);
    return this.#bytes.subarray(this.#at, (this.#at += size));
  }

  #varint() {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      demand(this.hasMore);
      const byte = this.#bytes[this.#at++];
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
}

/**
 * Fields from a later release are skipped.
 * @param {string} type
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function readMessage(type, bytes) {
  /** @type {Record<string, any[]>} */
  const found = {};
  for (const reader = new Reader(bytes); reader.hasMore; ) {
    const tag = Number(reader.next(VARINT));
    const [number, wire] = [tag >>> 3, tag & 7];
    const raw = reader.next(wire);
    const field = MESSAGES[type][number];
    if (!field) continue;
    const values = (found[number] ??= []);
    const own = kindOf(field[1]).wire;
    if (wire === own) values.push(raw);
    else {
      const packed = new Reader(/** @type {Uint8Array} */ (raw));
      while (packed.hasMore) values.push(packed.next(own));
    }
  }

  /** @type {Record<string, unknown>} */
  const message = {};
  for (const [number, [name, fieldType, label]] of Object.entries(MESSAGES[type])) {
    const { read, zero } = kindOf(fieldType);
    const values = found[number];
    if (label === "repeated") message[name] = values?.map((raw) => read(raw)) ?? [];
    // A message may come in parts, as an update's public and private ones do.
    else if (values) message[name] = read(zero === undefined ? joined(values) : values.pop());
    else if (zero !== undefined && label !== "optional") message[name] = zero;
  }
  return message;
}

/**
 * Refuses, as the server would, a field that is unknown or whose value does not fit.
 * @param {string} type
 * @param {object} message
 */
export function writeMessage(type, message) {
  const fields = Object.entries(MESSAGES[type]);
  /** @type {number[]} */
  const bytes = [];
  for (const [name, value] of Object.entries(message)) {
    if (value === undefined || value === null) continue;
    const field = fields.find(([, [known]]) => known === name);
    if (!field) throw badRequest(`${type} has no field named ${name}`);
    const [number, [, fieldType, label]] = field;
    const { wire, write } = kindOf(fieldType);
    try {
      demand(Array.isArray(value) === (label === "repeated"));
      for (const raw of [value].flat().map((item) => write(item))) {
        bytes.push(...varint(BigInt(Number(number) * 8 + wire)));
        const payload = typeof raw === "bigint" ? varint(raw) : Array.from(raw);
        if (wire === DELIMITED) bytes.push(...varint(BigInt(payload.length)));
        for (const byte of payload) bytes.push(byte);
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw badRequest(`${name} in ${type} must be ${label ? `${label} ` : ""}${fieldType}`);
    }
  }
  return bytes;
}

/** @param {bigint} value */
function varint(value) {
  const bytes = [];
  for (; value > 0x7fn; value >>= 7n) bytes.push(Number(value & 0x7fn) | 0x80);
  return [...bytes, Number(value)];
}
