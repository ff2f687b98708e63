/** A setting from the test in tests/suites/browser that starts this one. */
export function given(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. These tests are started by tests/suites/browser.`);
  return value;
}
