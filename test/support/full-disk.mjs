// Loaded before a server. While the file that FULL_DISK names exists, every write to a file fails as on a full disk.
import fs from "node:fs";

const { writeSync } = fs;
fs.writeSync = (descriptor, ...rest) => {
  if (fs.existsSync(process.env.FULL_DISK) && fs.fstatSync(descriptor).isFile())
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  return writeSync(descriptor, ...rest);
};
