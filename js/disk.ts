/** The files that a script may touch in `ringlab run`. A script may be someone else's, so it stays in its folders. */

import { existsSync, lstatSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

import type { Disk } from "./engine.js";

const MAX_FILE_MIB = 256;

export interface Permissions {
  /** The script's own folder, which may be read. */
  scriptFolder: string;
  /** Folders besides the working directory that may be read and written. */
  allowed: string[];
  overwrite: boolean;
}

/** Whether a path without links lies in one of the folders, and not in a hidden file or folder there. */
function isInside(path: string, folders: string[]): boolean {
  return folders.some((folder) => {
    const way = relative(folder, path);
    return !isAbsolute(way) && !way.split(sep).some((part) => part.startsWith("."));
  });
}

/** A sheet's path, with this machine's home and separators. */
function local(path: string): string {
  return path.replaceAll("\\", "/").replace(/^~(?=\/)/, () => homedir());
}

export function confinedDisk({ scriptFolder, allowed, overwrite }: Permissions): Disk {
  const writable = [".", ...allowed].map((folder) => realpathSync(folder));
  const readable = [...writable, realpathSync(scriptFolder)];
  const written = new Set<string>();
  const isReadable = (path: string) => existsSync(path) && isInside(realpathSync(path), readable) && statSync(path).isFile();

  return {
    find(path) {
      const exact = local(path);
      if (isReadable(exact)) return exact;
      // The sheet's author had other folders, so try less and less of the path.
      const parts = exact.split("/").slice(-16);
      const endings = parts.map((_, first) => parts.slice(first).join("/"));
      const found = endings.flatMap((ending) => [join(".", ending), join(scriptFolder, ending)]).find(isReadable);
      if (found === undefined && !isInside(resolve(exact), readable)) {
        throw new Error(`it is hidden, or outside the working directory. Put it there, or pass --allow ${dirname(exact)}`);
      }
      return found;
    },

    read(path) {
      if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) throw new Error(`a file can be at most ${String(MAX_FILE_MIB)} MiB`);
      return readFileSync(path);
    },

    write(path, bytes) {
      const [folder, name] = [dirname(local(path)), basename(local(path))];
      if (name.startsWith(".")) throw new Error("a script cannot write a hidden file");
      const target = existsSync(folder) && isInside(realpathSync(folder), writable) ? local(path) : name;
      const before = lstatSync(target, { throwIfNoEntry: false });
      if (before && !before.isFile()) throw new Error(`${target} is a link or a folder`);
      const isSame = before?.size === bytes.length && readFileSync(target).equals(bytes);
      if (before && !isSame && !overwrite && !written.has(resolve(target))) {
        throw new Error(`${target} exists. Remove it, or pass --overwrite`);
      }
      writeFileSync(target, bytes, { flag: before ? "w" : "wx" });
      written.add(resolve(target));
      return target;
    },
  };
}
