import type { PackedReplyValues } from "../../../shared/decide/reply-values.ts";
import type { Asked, ReplyOptions } from "../../../shared/reply/context.ts";
import { Mentions, type PackedMentions } from "../../../shared/reply/mentions.ts";
import type { Decided } from "../../objects/session/client.ts";

/** What a request leaves for its result: all that a call would keep in memory until its reply. */
export interface Row extends Pick<Decided, "exposure"> {
  /** The caller's id for the line, if the provider was given another. */
  id?: string;
  /** A line that was decided in a session has its values there. */
  session?: string;
  /** Otherwise they come first here. Those of the files that it names follow. */
  values: PackedReplyValues[];
  asked?: Omit<Asked, "toolSchemas"> & { toolSchemas?: [string, string][] };
  mentions?: PackedMentions;
  masks?: string[];
}

/** Only in a session can a later call go on from a stored result. */
export const packOptions = ({ asked, mentions, masks }: ReplyOptions, inSession: boolean): Partial<Row> => ({
  asked: asked && {
    ...asked,
    stored: asked.stored && inSession,
    toolSchemas: asked.toolSchemas && [...asked.toolSchemas],
  },
  mentions: mentions?.pack(),
  masks: masks && [...masks],
});

export const unpackOptions = ({ asked, mentions, masks }: Row): ReplyOptions => ({
  asked: asked && { ...asked, toolSchemas: asked.toolSchemas && new Map(asked.toolSchemas) },
  mentions: mentions && Mentions.unpack(mentions),
  masks: masks && new Set(masks),
});

/** `id` is as the provider has it. */
export const rowName = (id: string | undefined, index: number): string => (id ? `id ${id}` : `line ${index}`);
