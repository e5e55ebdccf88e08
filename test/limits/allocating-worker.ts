/** Holds `?heap=` megabytes of objects and `?bytes=` of buffers for one synchronous step. */
export default {
  fetch(request: Request): Response {
    const megabytes = (name: string): number => Number(new URL(request.url).searchParams.get(name));
    const bytes = new Uint8Array(megabytes("bytes") * 1e6);
    const heap = Array.from({ length: megabytes("heap") * 10 }, () => new Array(12_500).fill(0.5));
    return new Response(`${bytes.length + heap.length}`);
  },
};
