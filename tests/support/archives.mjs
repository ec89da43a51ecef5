// Package archives, built in memory.
import { crc32, gzipSync } from "node:zlib";

export function tarHeader(path, size) {
  const header = Buffer.alloc(512);
  const octal = (number, offset, width) =>
    header.write(number.toString(8).padStart(width, "0"), offset);
  header.write(path);
  octal(0o644, 100, 7);
  octal(size, 124, 11);
  header.write("        0", 148);
  header.write("ustar\x0000", 257);
  octal(
    header.reduce((sum, byte) => sum + byte),
    148,
    7,
  );
  return header;
}

export function tarball(files, top = "package") {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const body = Buffer.from(text);
    return [tarHeader(`${top}/${path}`, body.length), body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function zip(files) {
  const record = (...fields) =>
    Buffer.concat(
      fields.map(([bytes, value]) => {
        const field = Buffer.alloc(bytes);
        field.writeUIntLE(value, 0, bytes);
        return field;
      }),
    );
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(files)) {
    const [name, body] = [Buffer.from(path), Buffer.from(text)];
    const shared = [
      [2, 20],
      [4, 0],
      [2, 0],
      [2, 33],
      [4, crc32(body)],
      [4, body.length],
      [4, body.length],
      [2, name.length],
      [2, 0],
    ];
    directory.push(record([4, 0x02014b50], [2, 20], ...shared, [6, 0], [4, 0], [4, offset]), name);
    entries.push(Buffer.concat([record([4, 0x04034b50], ...shared), name, body]));
    offset += entries.at(-1).length;
  }
  const index = Buffer.concat(directory);
  const end = record(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, index.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...entries, index, end]);
}
