import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Principal, TenantList } from "../shared/api/tenants.ts";
import type { Api } from "./api.ts";
import { FLEET_PAGES } from "./fleet/pages.ts";
import { words } from "./format.ts";
import { useLoad } from "./load.ts";
import { ALL_TENANTS, linkTo, usePlace } from "./location.ts";
import { PAGES } from "./pages.ts";
import { type Scope, ScopeContext } from "./scope.ts";
import { Brand, Icon } from "./ui/icon.tsx";
import { ModeNotice } from "./ui/mode-notice.tsx";
import { Empty, Loaded } from "./ui/states.tsx";

const ANNOUNCEMENT_MS = 6000;

interface Props {
  api: Api;
  principal: Principal;
  signOut(): void;
}

function Frame({ api, principal, signOut, home }: Props & { home: string }): VNode {
  const place = usePlace();
  const main = useRef<HTMLElement>(null);
  const [announcement, announce] = useState("");
  const tenant = principal.tenant ?? place.tenant ?? home;
  const isAdmin = principal.role !== "reviewer";
  const pages = tenant === ALL_TENANTS ? FLEET_PAGES : PAGES.filter(({ forAdmins }) => isAdmin || !forAdmins);
  // Someone else's link must not open the page of the same name in the reader's own tenant.
  const isOwn = (place.tenant ?? tenant) === tenant;
  const page = isOwn ? pages.find(({ name }) => name === (place.page ?? name)) : undefined;
  const link: Scope["link"] = (steps, query) => linkTo([tenant, ...steps], query);
  const scope: Scope = {
    api: tenant === ALL_TENANTS ? api : api.tenant(tenant),
    root: api,
    place,
    isAdmin,
    isOperator: !principal.tenant,
    keyId: principal.keyId,
    link,
    announce,
  };
  const title = tenant === ALL_TENANTS ? "All tenants" : tenant;
  const who = principal.person ?? principal.name;
  const view = `${tenant} ${page?.name} ${place.item} ${place.query} ${place.visit}`;

  useEffect(() => {
    document.title = page ? `${words(page.name)} · ${title} · Weir` : "Weir";
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);

  useEffect(() => {
    const timer = setTimeout(announce, ANNOUNCEMENT_MS, "");
    return () => clearTimeout(timer);
  }, [announcement]);

  const elsewhere = (
    <Empty title="There is no such page for this key">
      It may need another role or belong to another tenant. <a href={link([])}>Go to the start</a>.
    </Empty>
  );
  return (
    <div class="shell">
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <header class="side">
        <Brand />
        <div class="tenant">
          <span class="clip">{title}</span>
          {!principal.tenant && tenant !== ALL_TENANTS && <a href={linkTo([ALL_TENANTS])}>Switch</a>}
        </div>
        <nav aria-label="Pages">
          {pages.map(({ name }) => (
            <a key={name} href={link([name])} aria-current={name === page?.name ? "page" : undefined}>
              <Icon name={name} />
              {words(name)}
            </a>
          ))}
        </nav>
        <div class="who">
          <span class="clip" title={who}>
            {words(principal.role)}
            {who && <span class="muted"> · {who}</span>}
          </span>
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <ScopeContext.Provider key={view} value={scope}>
          {tenant !== ALL_TENANTS && page && <ModeNotice after={announcement} />}
          {page ? <page.View /> : elsewhere}
        </ScopeContext.Provider>
      </main>
      <div class="toast" role="status">
        {announcement}
      </div>
    </div>
  );
}

/** An address that names no tenant opens the first one. */
export function Shell(props: Props): VNode {
  const first = useLoad(() => props.api.get<TenantList>("/tenants", { limit: 1 }), []);
  return <Loaded from={first}>{({ tenants }) => <Frame {...props} home={tenants[0]?.id ?? ALL_TENANTS} />}</Loaded>;
}
