// Validates the Gateway API objects in the JSON list on standard input, and prints each problem.
import { readFileSync } from "node:fs";

// The validators let unknown fields through, so we note which fields they never look at.
function watched(value, path, unread) {
  if (typeof value !== "object" || value === null) return value;
  const parts = Array.isArray(value) ? [] : {};
  for (const [key, part] of Object.entries(value)) {
    unread.add(`${path}.${key}`);
    parts[key] = watched(part, `${path}.${key}`, unread);
  }
  return new Proxy(parts, { get: (target, key) => (unread.delete(`${path}.${key}`), target[key]) });
}

for (const object of JSON.parse(readFileSync(0, "utf8"))) {
  const { validate } = await import(
    `@kubernetes-models/gateway-api/_schemas/IoK8sSigsGatewayApiApisV1${object.kind}`
  );
  const unread = new Set();
  const name = `${object.kind} ${object.metadata.name}`;
  if (!validate({ ...object, spec: watched(object.spec, "spec", unread) })) {
    console.log(name, JSON.stringify(validate.errors));
  }
  for (const path of unread) console.log(name, "has the unknown field", path);
}
