import type { Policy } from "./schema.ts";

/** Whether what cannot be read may pass, to and from an upstream or Weir's own routes. */
export const allowsMedia = ({ upstreams, media, mode }: Policy, upstream?: string): boolean =>
  ((upstream && upstreams[upstream].media) || media) === "allow" || mode === "observe";
