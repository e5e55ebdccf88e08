import { homedir } from "node:os";
import { join } from "node:path";
import { type Agent, type Environment, ownProvider, readSettings } from "./setup.ts";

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

export const gemini: Agent = (args, env) => {
  const own = readSettings<Settings>(join(env.GEMINI_CLI_HOME ?? homedir(), ".gemini", "settings.json"));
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
      // With a base URL, Gemini CLI no longer takes the key's variable for a choice of login.
      if (!hasChosenLogin && env.GEMINI_API_KEY) {
        const defaults = readSettings<Settings>(
          env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? "/etc/gemini-cli/system-defaults.json",
        );
        const auth = { selectedType: "gemini-api-key", ...defaults.security?.auth };
        pointed.GEMINI_CLI_SYSTEM_DEFAULTS_PATH = write("gemini.json", {
          ...defaults,
          security: { ...defaults.security, auth },
        });
      }
      return { env: pointed, args };
    },
  };
};
