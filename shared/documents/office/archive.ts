import type { unzipSync } from "fflate";
import { declaringUtf8, readPlain } from "../plain.ts";
import type { Extraction } from "../types.ts";
import { XmlPart } from "./xml.ts";

/** What a member of the archive is. A `preview` shows the text as it was, and `support` is fonts, macros and printer settings. */
type PartKind = "xml" | "picture" | "preview" | "support" | "marker" | "embedded";

const KINDS: [RegExp, PartKind][] = [
  [/^mimetype$|\/$/, "marker"],
  [/\.(?:xml|rels|vml|rdf)$/i, "xml"],
  [/^(?:docProps\/thumbnail|Thumbnails\/|ObjectReplacements\/)/, "preview"],
  [/(?:^|\/)(?:media|Pictures)\/|\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|wdp)$/i, "picture"],
  [/(?:^|\/)(?:printerSettings|fonts|activeX|Configurations2)\/|vbaProject|^layout-cache$/i, "support"],
];

export const kindOf = (name: string): PartKind => KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "embedded";

const MAX_NAME_CHARS = 1024;

/** Deflate adds a few bytes to what it cannot pack. */
const isTooLongFor = (packed: number, unpacked: number): boolean => packed > 1.1 * unpacked + 1024;

/** The members of an Office file. */
export class Archive {
  readonly names: string[] = [];
  readonly #bytes: Uint8Array;
  readonly #unzip: typeof unzipSync;
  #unpacked: Record<string, Uint8Array> = {};

  constructor(bytes: Uint8Array, unzip: typeof unzipSync) {
    this.#bytes = bytes;
    this.#unzip = unzip;
    unzip(bytes, {
      filter: ({ name }) => {
        if (name.length > MAX_NAME_CHARS) throw new Error("A member's name is too long");
        this.names.push(name);
        return false;
      },
    });
  }

  /** Sizes are counted before anything is unpacked, and no member is unpacked past the size that it declares. */
  unpack(isWanted: (name: string) => boolean, spend?: Extraction["spend"]): void {
    spend?.("parts", this.names.length);
    this.#unzip(this.#bytes, {
      filter({ name, size, originalSize }) {
        if (isTooLongFor(size, originalSize)) throw new Error("A member is longer than it says");
        if (isWanted(name)) spend?.("unpackedBytes", Math.max(size, originalSize));
        return false;
      },
    });
    this.#unpacked = this.#unzip(this.#bytes, { filter: ({ name }) => isWanted(name) });
  }

  /** Gives a member's bytes once, and lets go of them. */
  take(name: string): Uint8Array | undefined {
    const bytes = this.#unpacked[name];
    delete this.#unpacked[name];
    return bytes;
  }

  takeXml(name: string): XmlPart | undefined {
    const part = this.peekXml(name);
    this.take(name);
    return part;
  }

  peekXml(name: string): XmlPart | undefined {
    const bytes = this.#unpacked[name];
    if (!bytes) return undefined;
    const content = readPlain({ bytes });
    if (content.kind !== "text") throw new Error("A part is not text");
    return new XmlPart(name, content.transcoded ? declaringUtf8(content.text) : content.text);
  }

  /** What a part refers to, as the names of other parts by id. */
  relationships(name: string): Map<string, string> {
    const part = this.peekXml(name.replace(/[^/]+$/, "_rels/$&.rels"));
    const targets = new Map<string, string>();
    part?.walk({
      open(element) {
        const [id, target, mode] = ["Id", "Target", "TargetMode"].map((key) => part.value(element, key));
        if (id && target && mode !== "External") targets.set(id, new URL(target, `file:///${name}`).pathname.slice(1));
      },
    });
    return targets;
  }
}
