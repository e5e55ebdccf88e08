import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installFromPypi } from "../support/install.ts";

const requirements = readFileSync(new URL("requirements.txt", import.meta.url), "utf8");

/** Gives a Python that has the frameworks. */
export const installPython = () => join(installFromPypi("frameworks", requirements.trim().split("\n")), "python");
