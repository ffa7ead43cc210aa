export async function sendPage(chromeId: number, o: { note?: string; frameId?: number }): Promise<string> {
  return '';
}
