// Plain JavaScript, because it runs before anything is installed.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));

const { packages } = read("package-lock.json");
const { dependencies, devDependencies } = read("package.json");

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return existsSync(`${folder}/package.json`) && read(`${folder}/package.json`).version === packages[folder]?.version;
}

// Installing runs `prepare`, which builds.
const isComplete = Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled);
const command = isComplete ? "npm run --silent build" : "npm install --include=dev --no-save --no-audit --no-fund";
try {
  execSync(command, { stdio: "inherit" });
} catch (error) {
  process.exitCode = error.status ?? 1;
}
