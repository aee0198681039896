declare module "fs-native-extensions" {
  /** Takes the operating system's exclusive lock on a file, or returns false when another holds it. */
  export function tryLock(fd: number): boolean;
}
