import { Hono } from "hono";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";
// `npm run build` writes it, and so does `npm install`.
import files from "../../../dist/console.json" with { type: "json" };

const ROUTES = [
  ["/", "text/html", files["index.html"]],
  ["/main.js", "text/javascript", files["main.js"]],
  ["/main.css", "text/css", files["main.css"]],
  ["/icon.svg", "image/svg+xml", files["icon.svg"]],
];

const SELF = ["'self'"];
const NONE = ["'none'"];

/** The console's files. They are bundled as text, since an assets binding would put a router before every call. */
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

for (const [path, type, text] of ROUTES) {
  consoleFiles.get(path, (c) =>
    c.body(text, 200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" }),
  );
}
