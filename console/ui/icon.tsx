import type { VNode } from "preact";

const OUTLINES = {
  playground: "M2 5h11M10.5 2.5 13 5l-2.5 2.5M14 11H3M5.5 8.5 3 11l2.5 2.5",
  overview: "M3 13.5V8M8 13.5v-11M13 13.5v-8",
  costs: "M2.5 2.5h11v11h-11zM2.5 8h11M8 2.5v11",
  sessions: "M2.5 3h11v8H8l-3 2.5V11H2.5z",
  subjects: "M8 7.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5zM3 13.5c0-2.2 2.2-3.5 5-3.5s5 1.3 5 3.5",
  audit: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.5 10.5 14 14",
  approvals: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM5.5 8.2l1.8 1.8 3.2-3.7",
  policy: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
  keys: "M5 13.5a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM7.2 8.3 13 2.5M11 4.5l2 2",
  credentials: "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
  settings: "M2 4.5h12M2 11.5h12M5.5 2.5v4M10.5 9.5v4",
  tenants: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  usage: "M2 12.5 6 8l3 2.5 5-7",
  bases: "M8 2.5 14 6 8 9.5 2 6zM2 10l6 3.5 6-3.5",
  changes: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 5v3l2 1.5",
};

export type IconName = keyof typeof OUTLINES;

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={OUTLINES[name]} />
  </svg>
);

export const Brand = (): VNode => (
  <div class="brand">
    <img src="/_weir/console/icon.svg" alt="" width="26" height="26" />
    Weir
  </div>
);
