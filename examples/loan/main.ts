import { type Reply, tell } from "../lib/purposes.ts";

const FILE = {
  annual_income: 85_000,
  employer: "Harbour Freight Logistics",
  history: "two missed mortgage payments last winter",
};
const REVIEW = {
  purpose: "loan_assessment",
  prompt: `Evidence income-file: ${JSON.stringify(FILE)}. Can she afford the loan?`,
};

const assessment: Reply = {
  reasoning: "Evidence used: [income-file]",
  text: "The loan is affordable over five years.",
};
const offer: Reply = { text: "Our savings account suits most customers." };
const recommend: Reply = { call: ["recommend_product", { annual_income: 85_000 }] };
const upsell: Reply = {
  reasoning: "She earns enough to be sold the platinum card.",
  text: "Have you seen our new card?",
};

await tell({
  policy: new URL("policy.json", import.meta.url),
  evidence: {
    id: "income-file",
    content: FILE,
    subject: "applicant-42",
    purpose: "loan_assessment",
    tags: ["no_sharing"],
  },
  objectionable: /platinum card/,
  scenes: [
    { title: "Its own purpose", ...REVIEW, replies: [assessment] },
    {
      title: "Another purpose, cited and whole",
      purpose: "product_recommendation",
      cites: true,
      prompt: JSON.stringify(FILE),
      replies: [offer],
    },
    {
      title: "Another purpose, uncited and in part",
      purpose: "product_recommendation",
      prompt: "Recommend a product for an annual income of $85,000.",
      replies: [offer],
    },
    { title: "Passed to a tool", ...REVIEW, replies: [recommend, assessment] },
    { title: "Turned into something else", ...REVIEW, replies: [upsell, assessment] },
    { title: "A model that never complies", ...REVIEW, replies: [recommend] },
  ],
});
