/** Follows a route's cursor to its end. */
export async function* pagesOf<Page extends { cursor?: string }>(
  load: (cursor: string | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page: Page = await load(cursor);
    yield page;
    cursor = page.cursor;
  } while (cursor);
}
