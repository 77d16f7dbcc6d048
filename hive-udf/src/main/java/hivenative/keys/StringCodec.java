package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveBaseCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;

/** STRING, VARCHAR and BINARY as their bytes; CHAR without its trailing spaces. */
final class StringCodec extends BytesCodec {
  /** Copying a stretch whole beats copying value by value, even when most of it is not needed. */
  private static final int WORTHWHILE_SPREAD = 8;

  private final boolean padded;

  StringCodec(boolean padded) {
    this.padded = padded;
  }

  private int lengthOf(byte[] bytes, int start, int length) {
    int kept = length;
    while (padded && kept > 0 && bytes[start + kept - 1] == ' ') {
      kept--;
    }
    return kept;
  }

  @Override
  void putObject(Object value, ObjectInspector inspector, ByteWriter out) {
    Object writable = ((PrimitiveObjectInspector) inspector).getPrimitiveWritableObject(value);
    BinaryComparable text =
        writable instanceof HiveBaseCharWritable
            ? ((HiveBaseCharWritable) writable).getTextValue()
            : (BinaryComparable) writable;
    out.put(text.getBytes(), 0, lengthOf(text.getBytes(), 0, text.getLength()));
  }

  @Override
  void putVector(ColumnVector vector, int index, ByteWriter out) {
    BytesColumnVector strings = (BytesColumnVector) vector;
    byte[] bytes = strings.vector[index];
    // An empty string need not have an array.
    if (strings.length[index] > 0) {
      int start = strings.start[index];
      out.put(bytes, start, lengthOf(bytes, start, strings.length[index]));
    }
  }

  @Override
  public int readVector(ColumnVector vector, Rows rows, Column into) {
    if (!padded && borrow((BytesColumnVector) vector, rows, into)) {
      return rows.count();
    }
    into.clear();
    return super.readVector(vector, rows, into);
  }

  /** Readers usually leave all values of a batch close together in one array. */
  private static boolean borrow(BytesColumnVector strings, Rows rows, Column into) {
    byte[] shared = null;
    int from = Integer.MAX_VALUE;
    int to = 0;
    long total = 0;
    for (int row = 0; row < rows.count(); row++) {
      int index = rows.indexIn(strings, row);
      if (isNull(strings, index)) {
        into.setNull(row);
        continue;
      }
      if (strings.vector[index] != shared) {
        if (from != Integer.MAX_VALUE) {
          return false;
        }
        shared = strings.vector[index];
      }
      int start = strings.start[index];
      int length = strings.length[index];
      into.setSpan(row, start, length);
      from = Math.min(from, start);
      to = Math.max(to, start + length);
      total += length;
    }
    if (shared == null
        || to > shared.length
        || Math.max(total, to - from) > Column.FULL_BYTES
        || to - from > WORTHWHILE_SPREAD * total) {
      return false;
    }
    into.borrowBytes(shared, from, to);
    return true;
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    ((BytesColumnVector) into).setRef(row, from.bytes(), from.start(row), from.length(row));
  }

  @Override
  public Object toWritable(Column from, int row, TypeInfo type) {
    int start = from.start(row);
    if (type.equals(TypeInfoFactory.binaryTypeInfo)) {
      return new BytesWritable(Arrays.copyOfRange(from.bytes(), start, start + from.length(row)));
    }
    Text text = new Text();
    text.set(from.bytes(), start, from.length(row));
    if (type instanceof CharTypeInfo) {
      HiveCharWritable chars = new HiveCharWritable();
      chars.set(text.toString(), ((CharTypeInfo) type).getLength());
      return chars;
    }
    if (type instanceof VarcharTypeInfo) {
      HiveVarcharWritable chars = new HiveVarcharWritable();
      chars.getTextValue().set(text);
      return chars;
    }
    return text;
  }
}
