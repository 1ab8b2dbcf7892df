// Runs a discovery study and saves its files.
//
//   node study.js HOST:PORT FILE TEXT_COLUMN SUBJECT_COLUMN OUT

import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { connect, metadata } from "./connect.js";

function upload(artifacts, file) {
  return new Promise((resolve, reject) => {
    const call = artifacts.upload(metadata, (error, reply) =>
      error ? reject(error) : resolve(reply.digest),
    );
    const chunks = createReadStream(file, { highWaterMark: 1 << 20 }).map((chunk) => ({ chunk }));
    pipeline(chunks, call).catch(reject);
  });
}

function download(artifacts, digest, path) {
  mkdirSync(dirname(path), { recursive: true });
  const chunks = artifacts.download({ digest }, metadata).map((part) => part.chunk);
  return pipeline(chunks, createWriteStream(path));
}

async function main(address, file, text, subject, out) {
  if (!out) throw new Error("Usage: node study.js HOST:PORT FILE TEXT_COLUMN SUBJECT_COLUMN OUT");
  const artifacts = connect("artifact", "ArtifactService", address);
  const studies = connect("study", "StudyService", address);
  const sources = [{ name: basename(file), digest: await upload(artifacts, file) }];
  const request = { requestId: randomUUID(), discover: { sources, text, subject } };
  let { study } = await promisify(studies.createStudy).call(studies, request, metadata);

  for await ({ study } of studies.watchStudy({ studyId: study.studyId }, metadata)) {
    console.error(study.progress.map((p) => `${p.stage} ${p.done}/${p.total}`).join(", "));
  }
  if (study.state !== "STATE_SUCCEEDED") throw new Error(study.reason || study.state);

  for (const [name, digest] of Object.entries(study.files)) {
    await download(artifacts, digest, join(out, name));
  }
  console.log(`Study ${study.studyId} is in ${out}.`);
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
