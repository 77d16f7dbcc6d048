package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** The types whose form is a string of bytes. */
abstract class BytesCodec extends KeyCodec {
  /** The kernel holds a few copies of a key in passing, which a small container must survive. */
  static final int LONGEST_KEY = 16 << 20;

  abstract void putObject(Object value, ObjectInspector inspector, ByteWriter out);

  abstract void putVector(ColumnVector vector, int index, ByteWriter out);

  @Override
  public final Column newColumn() {
    return new Column(true);
  }

  @Override
  public final void readObject(Object value, ObjectInspector inspector, Column into, int row) {
    putObject(value, inspector, into.beginBytes(row));
    endValue(into, row);
  }

  @Override
  public int readVector(ColumnVector vector, Rows rows, Column into) {
    int row = 0;
    for (; row < rows.count() && !into.isFull(); row++) {
      int index = rows.indexIn(vector, row);
      if (isNull(vector, index)) {
        into.setNull(row);
      } else {
        putVector(vector, index, into.beginBytes(row));
        endValue(into, row);
      }
    }
    return row;
  }

  /** The length follows the bytes, so a nested value can be taken apart from its end. */
  @Override
  final void writeNested(Object value, ObjectInspector inspector, ByteWriter out) {
    int start = out.size();
    putObject(value, inspector, out);
    out.putNumber(out.size() - start, Integer.BYTES);
  }

  private static void endValue(Column into, int row) {
    int length = into.endBytes(row);
    if (length > LONGEST_KEY && into.reachesKernels()) {
      throw new ValueTooLarge(
          "a value of "
              + length
              + " bytes is past the limit of 16 MiB. To run count(DISTINCT) without the plugin:"
              + " SET hivenative.mode=off");
    }
  }

  /** Reads what {@link ByteWriter#putShortest} wrote. */
  static long readShortest(byte[] bytes, int start, int end) {
    long value = bytes[start];
    for (int at = start + 1; at < end; at++) {
      value = value << 8 | (bytes[at] & 0xff);
    }
    return value;
  }
}
