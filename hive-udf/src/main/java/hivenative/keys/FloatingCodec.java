package hivenative.keys;

import hivenative.kernel.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.FloatWritable;

/** FLOAT and DOUBLE as their IEEE bits: all NaNs are one key, and 0.0 and -0.0 are two. */
final class FloatingCodec extends LongCodec {
  private final boolean isFloat;

  FloatingCodec(boolean isFloat) {
    this.isFloat = isFloat;
  }

  /** Vectors keep a FLOAT in a double, which arithmetic may have left unrounded. */
  private long bitsOf(double value) {
    return isFloat
        ? Integer.toUnsignedLong(Float.floatToIntBits((float) value))
        : Double.doubleToLongBits(value);
  }

  @Override
  long ofObject(Object value, PrimitiveObjectInspector inspector) {
    return bitsOf(PrimitiveObjectInspectorUtils.getDouble(value, inspector));
  }

  @Override
  long ofVector(ColumnVector vector, int index) {
    return bitsOf(((DoubleColumnVector) vector).vector[index]);
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    long bits = from.getLong(row);
    ((DoubleColumnVector) into).vector[row] =
        isFloat ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  @Override
  public Object toWritable(Column from, int row, TypeInfo type) {
    long bits = from.getLong(row);
    if (isFloat) {
      return new FloatWritable(Float.intBitsToFloat((int) bits));
    }
    return new DoubleWritable(Double.longBitsToDouble(bits));
  }
}
