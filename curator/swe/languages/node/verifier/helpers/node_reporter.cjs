// Writes Jest's JSON format to a new file under $REPORTS, for `node --test ONE_FILE`.
// Node's own JUnit reporter leaves out the result of a test that has subtests.
const { writeFileSync } = require("fs");
const { resolve } = require("path");

module.exports = async function* (events) {
  const titles = [];
  const assertionResults = [];
  const file = process.argv.at(-1);
  for await (const { type, data } of events) {
    if (type === "test:start") titles[data.nesting] = data.name;
    if (type === "test:stderr") yield data.message;
    if (type === "test:fail") yield `${data.name}: ${data.details.error?.message}\n`;
    if (type !== "test:pass" && type !== "test:fail") continue;
    // A file that did not load, or that ran no test, is reported as a test of that name.
    if (data.details.type === "suite" || resolve(data.name) === resolve(file)) continue;
    const { error } = data.details;
    const status = type === "test:pass" ? "passed" : "failed";
    assertionResults.push({
      ancestorTitles: titles.slice(0, data.nesting),
      title: data.name,
      status: "skip" in data || "todo" in data ? "pending" : status,
      failureMessages: error ? [String(error.cause?.stack || error.stack || error)] : [],
      duration: data.details.duration_ms,
    });
  }
  const testResults = [{ name: resolve(file), assertionResults }];
  writeFileSync(`${process.env.REPORTS}/node-${process.pid}.json`, JSON.stringify({ testResults }));
};
