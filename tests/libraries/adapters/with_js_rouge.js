// js-rouge as it comes. It gives one F score, which is precision at beta 0 and recall at infinity.
const rouge = require("js-rouge");

function answer(method, { candidate, reference, n }) {
  if (method !== "overlap") return { error: { code: -32601, message: method } };
  try {
    const score = (beta) => rouge.n(candidate, reference, { n, beta });
    return { result: { precision: score(0), recall: score(Infinity) } };
  } catch (error) {
    return { error: { code: -32602, message: error.message } };
  }
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, params) }) + "\n");
});
