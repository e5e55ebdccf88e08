/** `npm run build` writes it. */
declare module "*/character-maps.json" {
  const maps: Record<string, string>;
  export default maps;
}
