// Shows the tests a machine of one processor.
const os = require("os");

const first = os.cpus().slice(0, 1);
os.cpus = () => first;
require("module").syncBuiltinESMExports();
