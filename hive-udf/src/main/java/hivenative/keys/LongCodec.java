package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/** The types whose form is a long. */
abstract class LongCodec extends KeyCodec {
  abstract long ofObject(Object value, PrimitiveObjectInspector inspector);

  abstract long ofVector(ColumnVector vector, int index);

  @Override
  public final Column newColumn() {
    return new Column(false);
  }

  @Override
  public final void readObject(Object value, ObjectInspector inspector, Column into, int row) {
    into.setLong(row, ofObject(value, (PrimitiveObjectInspector) inspector));
  }

  @Override
  public int readVector(ColumnVector vector, Rows rows, Column into) {
    for (int row = 0; row < rows.count(); row++) {
      int index = rows.indexIn(vector, row);
      if (isNull(vector, index)) {
        into.setNull(row);
      } else {
        into.setLong(row, ofVector(vector, index));
      }
    }
    return rows.count();
  }

  @Override
  final void writeNested(Object value, ObjectInspector inspector, ByteWriter out) {
    out.putNumber(ofObject(value, (PrimitiveObjectInspector) inspector), Long.BYTES);
  }
}
