export const SECRET_CHECKS: Record<string, (value: string) => boolean> = {
  token: (value) => !/x{8}/i.test(value),
};
