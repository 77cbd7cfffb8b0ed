// Writes Jest's JSON format to a new file under $REPORTS.
// Mocha's own JSON reporter shares stdout with the tests before version 9.
const { writeFileSync } = require("fs");

function neverBail(suite) {
  suite.bail(false);
  suite.suites.forEach(neverBail);
}

module.exports = function (runner) {
  const report = `${process.env.REPORTS}/mocha-${process.pid}.json`;
  const stringify = JSON.stringify;
  const testResults = [];
  const record = (status) => (test, error) => {
    if (error) console.log(`${test.title}: ${error.stack}`);
    if (!test.file || test.type === "hook") return;
    const ancestorTitles = test.titlePath().slice(0, -1);
    const result = { ancestorTitles, title: test.title, status, duration: test.duration };
    if (error) result.failureMessages = [String(error.stack || error)];
    testResults.push({ name: test.file, assertionResults: [result] });
  };
  neverBail(runner.suite);
  runner.on("pass", record("passed"));
  runner.on("fail", record("failed"));
  runner.on("pending", record("pending"));
  runner.on("end", () => writeFileSync(report, stringify({ testResults })));
};
