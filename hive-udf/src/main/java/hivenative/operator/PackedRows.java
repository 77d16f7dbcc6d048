package hivenative.operator;

import hivenative.kernel.Column;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Many rows in one value of a shuffle, which costs Hive far less than a record for each. This is in
 * Java because it must work where the library cannot load.
 *
 * <p>A value is a tag of 0 for NULL; or a tag of 1 to 8 and that many bytes of a number, which for
 * a string is its length, followed by the string. A piece ends with {@link #PADDING} spare bytes.
 */
final class PackedRows {
  /** Numbers are read and written whole, whatever their size. */
  static final int PADDING = Long.BYTES;

  private PackedRows() {}

  static ByteBuffer wrap(byte[] bytes, int start, int length) {
    return ByteBuffer.wrap(bytes, start, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The most that {@link #write} needs, with the padding. */
  static int boundOf(Column[] columns, int row) {
    long bound = PADDING + (1L + Long.BYTES) * columns.length;
    for (Column column : columns) {
      bound += column.holdsBytes() && !column.isNull(row) ? column.length(row) : 0;
    }
    return Math.toIntExact(bound);
  }

  static void write(Column[] columns, int row, ByteBuffer to) {
    for (Column column : columns) {
      if (column.isNull(row)) {
        to.put((byte) 0);
        continue;
      }
      long number = column.holdsBytes() ? column.length(row) : column.getLong(row);
      int size = (Long.SIZE + Byte.SIZE - Long.numberOfLeadingZeros(number ^ number >> 63)) / 8;
      int at = to.position();
      to.put(at, (byte) size).putLong(at + 1, number).position(at + 1 + size);
      if (column.holdsBytes()) {
        to.put(column.bytes(), column.start(row), column.length(row));
      }
    }
  }

  /** Returns whether a column is now full. */
  static boolean read(ByteBuffer from, Column[] columns, int row) {
    boolean full = false;
    for (Column column : columns) {
      int size = from.get();
      if (size == 0) {
        column.setNull(row);
        continue;
      }
      int unused = Long.SIZE - Byte.SIZE * size;
      long number = from.getLong(from.position()) << unused >> unused;
      int end = from.position() + size;
      if (column.holdsBytes()) {
        column.setBytes(row, from.array(), end, (int) number);
        end += (int) number;
        full |= column.isFull();
      } else {
        column.setLong(row, number);
      }
      from.position(end);
    }
    return full;
  }
}
