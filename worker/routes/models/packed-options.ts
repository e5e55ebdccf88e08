import type { Asked, ReplyOptions } from "../../../shared/reply/context.ts";
import { ShownLines } from "../../../shared/reply/escaping/shown.ts";
import { type EarlierMentions, Mentions, type PackedMentions } from "../../../shared/reply/mentions.ts";

/** What a reply has to know of its request, for one that comes in another call. */
export interface PackedOptions {
  asked?: Omit<Asked, "toolSchemas"> & { toolSchemas?: [string, string][] };
  mentions?: PackedMentions;
  masks?: string[];
}

/** `mayLink` says that delivering the reply is what lets a later call go on from it. */
export const packOptions = ({ asked, mentions, masks }: ReplyOptions, mayLink: boolean): PackedOptions => ({
  asked: asked && {
    ...asked,
    stored: asked.stored && mayLink,
    toolSchemas: asked.toolSchemas && [...asked.toolSchemas],
  },
  mentions: mentions?.pack(),
  masks: masks && [...masks],
});

export const unpackOptions = ({ asked, mentions, masks }: PackedOptions, earlier?: EarlierMentions): ReplyOptions => ({
  asked: asked && { ...asked, toolSchemas: asked.toolSchemas && new Map(asked.toolSchemas) },
  mentions: mentions && Mentions.unpack(mentions, earlier),
  shown: ShownLines.unknown(),
  masks: masks && new Set(masks),
});
