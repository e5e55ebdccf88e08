// npm run test:frameworks
import { requireNamespaces, runOffline } from "../support/offline.ts";
import { installPython } from "./python.ts";

requireNamespaces();
installPython();
runOffline("test/frameworks", process.argv.slice(2));
