package hivenative.kernel;

import java.util.Arrays;

/** Bytes that a kernel reads in place: part of an array, or of a {@link StoredSets}' own file. */
public final class Slice {
  /** Null for bytes in the file. */
  final byte[] array;

  final long start;
  final int length;

  /** Borrows the array. */
  public Slice(byte[] array, int start, int length) {
    // An empty value of Hive's need not have an array.
    this.array = length == 0 ? new byte[0] : array;
    this.start = length == 0 ? 0 : start;
    this.length = length;
  }

  Slice(long fileOffset, int length) {
    array = null;
    start = fileOffset;
    this.length = length;
  }

  /** Borrows a whole array. */
  public static Slice of(byte[] array) {
    return new Slice(array, 0, array.length);
  }

  /** In bytes. */
  public int length() {
    return length;
  }

  /** False if the bytes are in the file. */
  public boolean isOnHeap() {
    return array != null;
  }

  /** The bytes of a slice on the heap, in a new array. */
  public byte[] copy() {
    return Arrays.copyOfRange(array, (int) start, (int) start + length);
  }
}
