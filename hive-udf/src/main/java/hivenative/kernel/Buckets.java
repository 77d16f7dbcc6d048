package hivenative.kernel;

/** The fixed function from keys to buckets. */
public final class Buckets extends NativeObject {
  /** The bucket, from 0 to {@code count - 1}, of the key in row 0; -1 if part of it is NULL. */
  public int bucketOf(Column[] key, int count) {
    return find(address(), key, count);
  }

  private native int find(long address, Column[] key, int count);
}
