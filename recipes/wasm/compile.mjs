// Usage: node compile.mjs lapidary_wasm.wasm SHADER OUTPUT
import { readFileSync, writeFileSync } from "node:fs";

const [library, shader, output] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(library));
const { buffer, length, compile, memory } = instance.exports;

// The memory may grow in any call, so a view of it is made afresh each time.
function view(size) {
  const start = buffer(size) >>> 0;
  return new Uint8Array(memory.buffer, start, size);
}

const input = new TextEncoder().encode(`${shader}\0${readFileSync(shader, "utf8")}`);
view(input.length).set(input);
if (compile()) {
  writeFileSync(output, view(length()));
} else {
  console.error(new TextDecoder().decode(view(length())));
  process.exitCode = 1;
}
