import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Agent, type Environment, ownProvider, readSettings, valuesOf } from "./setup.ts";

interface Settings {
  security: { auth?: { selectedType?: string } };
}

function vertexUrlOf({ GOOGLE_CLOUD_LOCATION: location }: Environment): string | undefined {
  if (!location || location === "global") return undefined;
  const isMultiRegion = location === "us" || location === "eu";
  return isMultiRegion
    ? `https://aiplatform.${location}.rep.googleapis.com`
    : `https://${location}-aiplatform.googleapis.com`;
}

/**
 * Given a base URL, Gemini CLI no longer takes its key's variable for a choice of login, and with -p it cannot ask. Only
 * its settings can say. So it gets a home with a copy of those, in which all else is a link to the user's.
 */
function homeAround(settings: string, home: string): string {
  const copy = dirname(dirname(settings));
  // Its conversations are kept here.
  mkdirSync(join(home, ".gemini", "tmp"), { recursive: true });
  const others = readdirSync(join(home, ".gemini")).filter((name) => name !== "settings.json");
  for (const path of [".env", ".agents", ...others.map((name) => join(".gemini", name))]) {
    if (existsSync(join(home, path))) symlinkSync(resolve(home, path), join(copy, path));
  }
  return copy;
}

export const gemini: Agent = (args, env) => {
  const home = env.GEMINI_CLI_HOME ?? homedir();
  const own = readSettings<Settings>(join(home, ".gemini", "settings.json"));
  const hasChosenLogin = own.security?.auth?.selectedType || env.GOOGLE_GENAI_USE_GCA || env.GOOGLE_GENAI_USE_VERTEXAI;
  return {
    providers: {
      gemini: ownProvider("gemini", env.GOOGLE_GEMINI_BASE_URL),
      "code-assist": ownProvider("gemini", env.CODE_ASSIST_ENDPOINT),
      vertex: ownProvider("gemini", env.GOOGLE_VERTEX_BASE_URL ?? vertexUrlOf(env)),
    },
    needsSession: true,
    launch({ baseUrl, write }) {
      const pointed: Environment = {
        GOOGLE_GEMINI_BASE_URL: baseUrl("gemini"),
        CODE_ASSIST_ENDPOINT: baseUrl("code-assist"),
        GOOGLE_VERTEX_BASE_URL: baseUrl("vertex"),
      };
      if (!hasChosenLogin && env.GEMINI_API_KEY && valuesOf(args, "-p", "--prompt").length > 0) {
        const security = { ...own.security, auth: { ...own.security?.auth, selectedType: "gemini-api-key" } };
        pointed.GEMINI_CLI_HOME = homeAround(write(join(".gemini", "settings.json"), { ...own, security }), home);
      }
      return { env: pointed, args };
    },
  };
};
