package hivenative.kernel;

import java.util.Arrays;

/** A growing byte array. Numbers are written big-endian. */
public final class ByteWriter {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[64];
  private int size;

  /** Replaced when it grows. */
  public byte[] array() {
    return bytes;
  }

  /** How much of the array is written. */
  public int size() {
    return size;
  }

  /** Forgets all but the first bytes. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /** Appends the low eight bits. */
  public void put(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  /** Appends a range of an array. */
  public void put(byte[] source, int start, int length) {
    reserve(length);
    System.arraycopy(source, start, bytes, size, length);
    size += length;
  }

  /** Appends the low {@code count} bytes. */
  public void putNumber(long value, int count) {
    reserve(count);
    for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >> shift);
    }
  }

  /** Appends the fewest bytes, at least one, that hold the value in two's complement. */
  public void putShortest(long value) {
    putNumber(value, 1 + (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / 8);
  }

  void reserve(int extra) {
    long needed = (long) size + extra;
    if (needed > bytes.length) {
      if (needed > LARGEST_ARRAY) {
        throw new KernelException("a value would pass the 2 GiB limit of a Java array");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST_ARRAY, Math.max(needed, 2L * size)));
    }
  }
}
