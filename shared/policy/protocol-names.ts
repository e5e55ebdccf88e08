/** Apart from the schemas, so that the command and the console can ask without loading those. */
export const PROTOCOLS = ["openai", "anthropic", "gemini", "bedrock", "mcp", "http"] as const;
export type ProtocolName = (typeof PROTOCOLS)[number];

export const isToolProtocol = (protocol: ProtocolName): boolean => protocol === "mcp" || protocol === "http";
