import { useEffect, useRef, useState } from "preact/hooks";

export interface Loading<Data> {
  /** The last that arrived. It stays while the next is on its way. */
  data?: Data;
  error?: Error;
  busy: boolean;
  reload(): void;
}

/** Loads whenever `inputs` change, and drops an answer that a later one has overtaken. */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown[], delayMs = 0): Loading<Data> {
  const [state, setState] = useState<Omit<Loading<Data>, "reload">>({ busy: true });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    setState(({ data }) => ({ data, busy: true }));
    const timer = setTimeout(async () => {
      const outcome = await load().then(
        (data) => ({ data }),
        (error: Error) => ({ error }),
      );
      if (wanted) setState({ ...outcome, busy: false });
    }, delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [...inputs, round]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}

export interface Page<Item> {
  items: Item[];
  /** What leads to the page after it, if there is one. */
  next?: string | number;
}

export interface Paging<Item> extends Loading<Page<Item>> {
  /** From 1. */
  number: number;
  turn(by: 1 | -1): void;
}

/** Holds one page at a time, and starts over when `inputs` change. */
export function usePages<Item>(
  load: (cursor?: string | number) => Promise<Page<Item>>,
  inputs: unknown[],
): Paging<Item> {
  const [, setTurns] = useState(0);
  const trail = useRef({ inputs, cursors: [] as Page<Item>["next"][] });
  if (inputs.some((input, index) => input !== trail.current.inputs[index])) trail.current = { inputs, cursors: [] };
  const { cursors } = trail.current;
  const page = useLoad(() => load(cursors.at(-1)), [...inputs, cursors.length]);
  function turn(by: 1 | -1): void {
    if (page.busy) return;
    if (by === 1) cursors.push(page.data?.next);
    else cursors.pop();
    setTurns((turns) => turns + 1);
  }
  return { ...page, number: cursors.length + 1, turn };
}

/** Work that the reader starts. It runs once at a time. */
export function useTask(): { busy: boolean; error?: Error; run(work: () => Promise<unknown>): Promise<void> } {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
  }
  return { ...state, run };
}

const ROWS_PER_PAGE = 25;

/** For a list that the API gives whole. */
export function useListPages<Item>(load: () => Promise<Item[]>): Paging<Item> {
  return usePages(async (start = 0) => {
    const all = await load();
    const end = Number(start) + ROWS_PER_PAGE;
    return { items: all.slice(Number(start), end), next: end < all.length ? end : undefined };
  }, []);
}
