package hivenative.keys;

import hivenative.kernel.ByteWriter;
import hivenative.kernel.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * DECIMAL as a byte for its scale, then its digits in the shortest two's complement, with the
 * fraction's trailing zeroes dropped. So 1, 1.0 and 1.00 are one key, whatever the column's type.
 */
final class DecimalCodec extends BytesCodec {
  private static final int DIGITS_OF_LONG = 18;

  private static void putDigits(long digits, int scale, ByteWriter out) {
    long kept = digits;
    int keptScale = scale;
    for (; keptScale > 0 && kept % 10 == 0; keptScale--) {
      kept /= 10;
    }
    out.put(keptScale);
    out.putShortest(kept);
  }

  private static void putDecimal(BigDecimal value, ByteWriter out) {
    BigDecimal stripped = value.stripTrailingZeros();
    BigDecimal plain = stripped.setScale(Math.max(0, stripped.scale()));
    byte[] digits = plain.unscaledValue().toByteArray();
    out.put(plain.scale());
    out.put(digits, 0, digits.length);
  }

  @Override
  void putObject(Object value, ObjectInspector inspector, ByteWriter out) {
    HiveDecimal decimal = ((HiveDecimalObjectInspector) inspector).getPrimitiveJavaObject(value);
    putDecimal(decimal.bigDecimalValue(), out);
  }

  @Override
  void putVector(ColumnVector vector, int index, ByteWriter out) {
    if (vector instanceof Decimal64ColumnVector) {
      Decimal64ColumnVector scaled = (Decimal64ColumnVector) vector;
      putDigits(scaled.vector[index], scaled.scale, out);
      return;
    }
    HiveDecimalWritable value = ((DecimalColumnVector) vector).vector[index];
    if (value.precision() <= DIGITS_OF_LONG) {
      putDigits(value.serialize64(value.scale()), value.scale(), out);
    } else {
      putDecimal(value.getHiveDecimal().bigDecimalValue(), out);
    }
  }

  private static HiveDecimalWritable decode(Column from, int row) {
    int start = from.start(row);
    int end = start + from.length(row);
    byte[] bytes = from.bytes();
    HiveDecimalWritable value = new HiveDecimalWritable();
    if (end - start - 1 < Long.BYTES) {
      value.setFromLongAndScale(readShortest(bytes, start + 1, end), bytes[start]);
    } else {
      BigInteger digits = new BigInteger(Arrays.copyOfRange(bytes, start + 1, end));
      value.set(HiveDecimal.create(digits, bytes[start]));
    }
    return value;
  }

  @Override
  public void writeVector(Column from, int row, ColumnVector into) {
    if (into instanceof Decimal64ColumnVector) {
      Decimal64ColumnVector scaled = (Decimal64ColumnVector) into;
      scaled.vector[row] = decode(from, row).serialize64(scaled.scale);
    } else {
      ((DecimalColumnVector) into).vector[row].set(decode(from, row));
    }
  }

  @Override
  public Object toWritable(Column from, int row, TypeInfo type) {
    return decode(from, row);
  }
}
