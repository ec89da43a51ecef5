// The memory of a running program and of its archive readers, from Linux's /proc.
import { readFileSync, readdirSync } from "node:fs";

/**
 * Empty once the process has ended.
 * @param {string} path
 */
function proc(path) {
  const whole = `/proc/${path}`;
  try {
    return path.endsWith("/") ? readdirSync(whole).join(" ") : readFileSync(whole, "utf8");
  } catch {
    return "";
  }
}

/**
 * The peak of a process, plus those of the archive readers that it is running now.
 * @param {number | undefined} pid
 */
export function peakMegabytes(pid) {
  const threads = proc(`${pid}/task/`).split(" ");
  const children = threads.flatMap((id) => proc(`${pid}/task/${id}/children`).match(/\d+/g) ?? []);
  // Until a child has a command line of its own, its memory is its parent's.
  const readers = children.filter((child) => proc(`${child}/cmdline`) !== proc(`${pid}/cmdline`));
  const kilobytes = (id) => Number(/VmHWM:\s*(\d+)/.exec(proc(`${id}/status`))?.[1] ?? 0);
  return ([pid, ...readers].map(kilobytes).reduce((sum, own) => sum + own) * 1024) / 1e6;
}
