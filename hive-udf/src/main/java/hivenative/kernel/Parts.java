package hivenative.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A value that arrives in parts, and is copied only once, when its size is known. */
final class Parts {
  private final List<byte[]> parts = new ArrayList<>();
  private int size;

  /** Keeps the array. */
  void insert(int offset, byte[] part) {
    int index = parts.size();
    int start = size;
    while (start > offset) {
      start -= parts.get(--index).length;
    }
    if (start < offset) {
      byte[] split = parts.get(index);
      parts.set(index++, Arrays.copyOf(split, offset - start));
      parts.add(index, Arrays.copyOfRange(split, offset - start, split.length));
    }
    parts.add(index, part);
    size += part.length;
  }

  byte[] join() {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    byte[] whole = new byte[size];
    int at = 0;
    for (byte[] part : parts) {
      System.arraycopy(part, 0, whole, at, part.length);
      at += part.length;
    }
    return whole;
  }

  void clear() {
    parts.clear();
    size = 0;
  }
}
