const credential = { name: "PROVIDER_KEY" };
const model = (protocol: string) => ({ protocol, url: `https://${protocol}.example`, credential });

const SHOP_FIRST = {
  upstreams: { openai: model("openai"), anthropic: model("anthropic"), gemini: model("gemini") },
  actions: { ip: "hash", card: "partial", birth_date: "generalize" },
};

/** The tenant `shop` deploys these in order. */
export const SHOP_POLICIES = [
  SHOP_FIRST,
  { ...SHOP_FIRST, actions: { email: "block" } },
  {
    upstreams: {
      ...SHOP_FIRST.upstreams,
      crm: {
        protocol: "http",
        url: "https://crm.example",
        sink: "sensitive_tool",
        credential,
        actions: { person: "allow", email: "allow", phone: "allow", address: "allow" },
      },
      jobs: {
        protocol: "mcp",
        url: "https://jobs.example/mcp",
        tools: { report: { results: { fields: { "$.shelf": "mask" } } } },
      },
    },
    localTools: { deploy: { restoreSecrets: true } },
    actions: { ...SHOP_FIRST.actions, ip: "mask" },
    rules: [{ id: "order", type: "order_id", pattern: "ORD-\\d{6}", weight: 1 }],
  },
];

export const CLINIC_POLICY = {
  upstreams: { openai: model("openai") },
  actions: { phone: "allow" },
  budget: { session: 15, onExceed: "approve", conservativeBelow: 0, subject: { limit: 25 } },
  approvals: { expirySeconds: 86_400, sample: { share: 0 } },
  webhook: { url: "https://hooks.example/weir", secret: "WEBHOOK_KEY" },
  evidence: { risks: { no_purpose: 0.5 } },
};
