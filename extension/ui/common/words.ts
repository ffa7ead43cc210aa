const MINUTE = 60_000;
const SIZE_UNITS = ['KB', 'MB', 'GB'];

/** An origin as people read it. Only HTTPS goes without saying. */
export function hostOf(origin: string): string {
  return origin.replace(/^https:\/\//, '');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function fileSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), SIZE_UNITS.length);
  return power < 1 ? counted(bytes, 'byte') : `${(bytes / 1024 ** power).toFixed(1)} ${SIZE_UNITS[power - 1]}`;
}

export function clockTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return new Date(at).toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
}

export function timeOfDay(at: number): string {
  return new Date(at).toLocaleTimeString(undefined, { hour: 'numeric', minute: '2-digit' });
}

export function dayOf(at: number): string {
  const [day, today] = [new Date(at), new Date()];
  if (day.toDateString() === today.toDateString()) return 'Today';
  today.setDate(today.getDate() - 1);
  if (day.toDateString() === today.toDateString()) return 'Yesterday';
  return day.toLocaleDateString(undefined, { dateStyle: 'full' });
}

export function timeLeft(until: number, now: number): string {
  return `${Math.max(1, Math.round((until - now) / MINUTE))} min left`;
}
