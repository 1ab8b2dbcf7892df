// Names a cluster with one call to the labeling service.
//
//   node label.js HOST:PORT WORD...

import { connect, metadata } from "./connect.js";

const [address, ...words] = process.argv.slice(2);
connect("labeling", "LabelingService", address).label({ words }, metadata, (error, reply) => {
  if (error) console.error(error.message);
  else console.log(reply.labels.filter((label) => !reply.poorFits[label]).join(", "));
  process.exit(error ? 1 : 0);
});
