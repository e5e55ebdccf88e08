import { Buffer } from "node:buffer";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";

const ROUTES = [
  ["/", "text/html", "index.html"],
  ["/main.js", "text/javascript", "main.js"],
  ["/editor.js", "text/javascript", "editor.js"],
  ["/main.css", "text/css", "main.css"],
  ["/icon.svg", "image/svg+xml", "icon.svg"],
];

/** Nothing is loaded or unpacked until a browser asks. `npm run build` writes the files, and so does `npm install`. */
async function contentsOf(name: string): Promise<string> {
  const [{ default: files }, { brotliDecompressSync }] = await Promise.all([
    import("../../../dist/console.json"),
    import("node:zlib"),
  ]);
  return brotliDecompressSync(Buffer.from((files as Record<string, string>)[name], "base64")).toString();
}

const SELF = ["'self'"];
const NONE = ["'none'"];

/** The console's files. They are bundled with the Worker, since an assets binding would put a router before every call. */
export const consoleFiles = new Hono();

consoleFiles.use(
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: SELF,
      connectSrc: SELF,
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
      // The browser then refuses to parse any string as markup.
      requireTrustedTypesFor: ["'script'"],
      trustedTypes: NONE,
    },
    xFrameOptions: "DENY",
    // That is for whoever owns the domain to decide.
    strictTransportSecurity: false,
  }),
  etag(),
);

for (const [path, type, name] of ROUTES) {
  consoleFiles.get(path, async (c) =>
    c.body(await contentsOf(name), 200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" }),
  );
}
